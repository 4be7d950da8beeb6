"""Support for text editors.

`analysis` answers questions about a text, and `server` puts them as the Language Server Protocol does. `highlighting`
has the one table that both the Pygments `lexer` and the TextMate grammar in `vscode/` are made from.
"""
