from annotator.exchange.api import exports, imports, sheets

__all__ = ["exports", "imports", "sheets"]
