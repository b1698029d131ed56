"""The three methods of "Explainable Text Classification Techniques in Legal Document Review"."""

from review_assist.models.contract import Method
from review_assist.models.paper.algorithms import PaperModel, fit_document, fit_iterative, fit_snippet
from review_assist.models.paper.settings import DocumentSettings, IterativeSettings, SnippetSettings

DOCUMENT = Method(
    "document",
    "One model of whole documents, which also picks the snippets (Mahoney and others' baseline)",
    DocumentSettings,
    fit_document,
    PaperModel.load,
)
SNIPPET = Method(
    "snippet",
    "A second model learns from the snippets that the first picks (Mahoney and others)",
    SnippetSettings,
    fit_snippet,
    PaperModel.load,
)
ITERATIVE = Method(
    "iterative",
    "A series of models learn from ever shorter snippets (Mahoney and others)",
    IterativeSettings,
    fit_iterative,
    PaperModel.load,
)
