-- What the server enforces, whichever program connects. It is run once, by the matter's owner.
-- A refusal with the code RA001 is a sentence for the user.

CREATE ROLE {reviewers};
CREATE ROLE {managers} IN ROLE {reviewers};
GRANT {managers} TO SESSION_USER;

-- Without temporary tables, nobody can put a table of their own in front of those that the checks read.
REVOKE ALL ON DATABASE {database} FROM PUBLIC;
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
GRANT CONNECT ON DATABASE {database} TO {reviewers};

GRANT SELECT ON ALL TABLES IN SCHEMA public TO {reviewers};
GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {managers};

-- A reviewer codes, marks passages, saves searches and takes leases...
GRANT INSERT ON operations, codings, marks TO {reviewers};
GRANT INSERT, DELETE ON saved_searches TO {reviewers};
GRANT UPDATE (withdrawn_at) ON marks TO {reviewers};
GRANT INSERT, UPDATE, DELETE ON current_codings, assignments TO {reviewers};
-- ...and retrains, so that the queue keeps learning while no manager is there.
GRANT INSERT ON text_arrays TO {reviewers};
GRANT INSERT, DELETE ON models, model_states, rationales TO {reviewers};
GRANT INSERT, UPDATE, DELETE ON scores TO {reviewers};
GRANT UPDATE (finished_at) ON models TO {reviewers};
GRANT UPDATE (model_id) ON issues TO {reviewers};
GRANT INSERT, UPDATE (value) ON settings TO {reviewers};

CREATE FUNCTION reviewers_role() RETURNS name LANGUAGE sql IMMUTABLE RETURN {reviewers_name}::name;
CREATE FUNCTION managers_role() RETURNS name LANGUAGE sql IMMUTABLE RETURN {managers_name}::name;
CREATE FUNCTION is_manager() RETURNS boolean LANGUAGE sql STABLE
RETURN pg_has_role(session_user, managers_role(), 'MEMBER');
CREATE FUNCTION utc_now() RETURNS timestamp LANGUAGE sql RETURN timezone('UTC', clock_timestamp());

CREATE FUNCTION require(holds boolean, refusal text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF holds IS NOT TRUE THEN
        RAISE EXCEPTION USING ERRCODE = 'RA001', MESSAGE = refusal;
    END IF;
END $$;

CREATE FUNCTION require_own(signature text) RETURNS void LANGUAGE sql
RETURN require(signature = session_user, 'Work on a shared matter is signed with your own login.');

-- The log: signed by whoever is connected, timed by the server, and true to what it replaces.

CREATE FUNCTION is_final(entry integer) RETURNS boolean LANGUAGE plpgsql STRICT AS $$
BEGIN
    RETURN how = 'final' FROM codings JOIN operations ON operations.id = operation_id WHERE codings.id = entry;
END $$;

CREATE FUNCTION check_operation() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
    PERFORM require_own(NEW.reviewer);
    PERFORM require(NEW.how <> 'final' OR is_manager(), 'Only a manager can make a decision final.');
    PERFORM require(NEW.id = (SELECT coalesce(max(id), 0) + 1 FROM operations), 'The log only grows at its end.');
    IF NEW.reverses IS NOT NULL THEN
        PERFORM require_own((SELECT reviewer FROM operations WHERE id = NEW.reverses));
    END IF;
    NEW.made_at := utc_now();
    RETURN NEW;
END $$;
CREATE TRIGGER checked BEFORE INSERT ON operations FOR EACH ROW EXECUTE FUNCTION check_operation();

CREATE FUNCTION check_coding() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
DECLARE
    operation operations;
    standing current_codings;
BEGIN
    SELECT * INTO operation FROM operations WHERE id = NEW.operation_id AND xmin = pg_current_xact_id()::xid;
    SELECT * INTO standing FROM current_codings WHERE field = NEW.field AND document_id = NEW.document_id;
    PERFORM require(
        operation.id IS NOT NULL AND NEW.id = (SELECT coalesce(max(id), 0) + 1 FROM codings),
        'The log only grows at its end.'
    );
    PERFORM require(
        (NEW.old_value, NEW.replaces) IS NOT DISTINCT FROM (standing.value, standing.coding_id),
        'An entry in the log must say what it replaces.'
    );
    IF NOT is_manager() AND is_final(NEW.replaces) THEN
        PERFORM require(NEW.stands_on = NEW.replaces, 'A manager''s decision is final; ask one to change it.');
    ELSIF NEW.stands_on IS NOT NULL THEN
        PERFORM require(
            EXISTS (
                -- What the undone entry replaced or, if its author has undone that too, what came before.
                WITH RECURSIVE earlier AS (
                    SELECT replaces, old_value FROM codings
                    WHERE operation_id = operation.reverses AND document_id = NEW.document_id AND field = NEW.field
                    UNION
                    SELECT undone.replaces, undone.old_value
                    FROM earlier JOIN codings undone ON undone.id = earlier.replaces
                    JOIN operations ON reverses = undone.operation_id
                )
                SELECT FROM earlier WHERE replaces = NEW.stands_on AND old_value = NEW.new_value
            ),
            'Only an undo brings an earlier decision back.'
        );
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER checked BEFORE INSERT ON codings FOR EACH ROW EXECUTE FUNCTION check_coding();

CREATE FUNCTION check_current_coding() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
DECLARE
    changed current_codings := coalesce(OLD, NEW);
    latest codings;
BEGIN
    IF TG_OP <> 'INSERT' AND NOT is_manager() THEN
        PERFORM require(NOT is_final(OLD.coding_id), 'A manager''s decision is final; ask one to change it.');
    END IF;
    -- "+ 0" keeps the planner from walking the whole log backwards.
    SELECT * INTO latest FROM codings WHERE document_id = changed.document_id AND field = changed.field
    ORDER BY id + 0 DESC LIMIT 1;
    PERFORM require(
        CASE TG_OP WHEN 'DELETE' THEN latest.new_value IS NULL
        ELSE (NEW.document_id, NEW.field, NEW.value, NEW.coding_id)
            = (latest.document_id, latest.field, latest.new_value, coalesce(latest.stands_on, latest.id))
        END,
        'Coding changes only through the log.'
    );
    RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER checked BEFORE INSERT OR UPDATE OR DELETE ON current_codings
FOR EACH ROW EXECUTE FUNCTION check_current_coding();

CREATE FUNCTION check_mark() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM require_own(NEW.reviewer);
        NEW.made_at := utc_now();
    ELSE
        NEW := OLD;
        NEW.withdrawn_at := coalesce(OLD.withdrawn_at, utc_now());
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER checked BEFORE INSERT OR UPDATE ON marks FOR EACH ROW EXECUTE FUNCTION check_mark();

CREATE FUNCTION check_model() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
    PERFORM require(OLD.finished_at IS NULL, 'A finished model stays in the history.');
    IF TG_OP = 'DELETE' THEN
        RETURN OLD;
    END IF;
    PERFORM require_own(NEW.trained_by);
    IF NEW.finished_at IS NOT NULL THEN
        NEW.finished_at := utc_now();
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER checked BEFORE INSERT OR UPDATE OR DELETE ON models FOR EACH ROW EXECUTE FUNCTION check_model();

-- Of the settings, a reviewer changes only those that keep the last measurements of a model.

CREATE FUNCTION check_setting() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
    IF NEW.name !~ '^(diagnosis|disagreements)-[0-9]+$' THEN
        RAISE insufficient_privilege;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER checked BEFORE INSERT OR UPDATE ON settings
FOR EACH ROW WHEN (NOT is_manager()) EXECUTE FUNCTION check_setting();

-- A reviewer changes only leases: their own, and those that have lapsed.

CREATE FUNCTION check_assignment() RETURNS trigger LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
    PERFORM require(
        (TG_OP = 'INSERT' OR OLD.batch IS NULL AND (OLD.reviewer = session_user OR OLD.expires_at <= utc_now()))
        AND (TG_OP = 'DELETE' OR NEW.batch IS NULL AND NEW.reviewer = session_user
             AND NEW.expires_at < utc_now() + interval '1 day'),
        'Only a manager can assign documents, or take them from a colleague.'
    );
    RETURN coalesce(NEW, OLD);
END $$;
CREATE TRIGGER checked BEFORE INSERT OR UPDATE OR DELETE ON assignments
FOR EACH ROW WHEN (NOT is_manager()) EXECUTE FUNCTION check_assignment();

-- The team. This runs with the owner's rights, so that a manager needs no power over the rest of the server.
-- It never sets the password of a login that exists, which may belong to other matters.

CREATE FUNCTION set_member(login text, rank text, verifier text) RETURNS boolean
LANGUAGE plpgsql SECURITY DEFINER SET search_path = public, pg_temp SET client_min_messages = error AS $$
DECLARE
    can_log_in boolean := (SELECT rolcanlogin FROM pg_roles WHERE rolname = login);
BEGIN
    PERFORM require(login <> session_user, 'You cannot change your own role; ask another manager.');
    PERFORM require(login <> current_user, login || ' owns the matter, and so is always a manager.');
    PERFORM require(can_log_in IS NOT FALSE, login || ' is a group on the server; choose another name.');
    IF can_log_in IS NULL THEN
        EXECUTE format('CREATE ROLE %I LOGIN PASSWORD %L', login, verifier);
    END IF;
    EXECUTE format('REVOKE %I, %I FROM %I', reviewers_role(), managers_role(), login);
    IF rank IS NOT NULL THEN
        EXECUTE format(
            'GRANT %I TO %I', CASE rank WHEN 'manager' THEN managers_role() ELSE reviewers_role() END, login
        );
    END IF;
    RETURN can_log_in IS NULL;
END $$;
REVOKE EXECUTE ON FUNCTION set_member FROM PUBLIC;
GRANT EXECUTE ON FUNCTION set_member TO {managers};
