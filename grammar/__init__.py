"""The Lark grammar of R."""
