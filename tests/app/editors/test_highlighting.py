import json
import os
import re
from importlib.resources import files

import pytest
from pygments import token

from stijl.editors.highlighting import textmate_grammar
from stijl.editors.lexer import StijlLexer
from stijl.grammar.language import vocabulary

from support.language import EXAMPLE, LADDER, QUILT, SKETCH


def test_the_vocabulary_has_the_parsers_keywords():
    grammars = "".join(
        files("stijl.grammar.language").joinpath(f"{name}.lark").read_text() for name in ("statements", "rules")
    )
    patterns = re.findall(r"^\w+(?:\.\d)?: /\\b\(?([\w|\[\]? -]+)\)?(?:\\b|\(\?!)", grammars, re.MULTILINE)
    spelled = "|".join(patterns).replace("gr[ae]y", "gray").replace("[-_ ]?", "-").replace("[xy]", "x|y")
    assert set(spelled.split("|")) - {"mm", "cm"} == {
        *vocabulary.STATEMENTS,
        *vocabulary.CLAUSES,
        *vocabulary.CONNECTIVES,
    }


@pytest.mark.parametrize("text", [EXAMPLE, SKETCH, LADDER, QUILT])
def test_the_lexer_knows_every_word(text):
    tokens = list(StijlLexer().get_tokens(text))
    assert "".join(word for _, word in tokens) == text
    assert not {token.Error, token.Text} & {kind for kind, _ in tokens}


def test_the_lexer_tells_shades_comments_and_text_apart():
    text = 'id for red # note\nGrey #cc2314 from a to 3 cm #facade of\nrequire count(lines) > 1 or meta(k) == "#"\n'
    assert [(str(kind)[6:], word) for kind, word in StijlLexer().get_tokens(text) if word.strip()] == [
        *(("Keyword", "id"), ("Literal.String", "for red"), ("Comment.Single", "# note")),
        *(("Name.Constant", "Grey"), ("Literal.Number.Hex", "#cc2314"), ("Keyword", "from"), ("Name.Variable", "a")),
        *(("Keyword", "to"), ("Literal.Number", "3 cm"), ("Comment.Single", "#facade of"), ("Keyword", "require")),
        *(("Name.Function", "count"), ("Punctuation", "("), ("Name.Builtin", "lines"), ("Punctuation", ")")),
        *(("Operator", ">"), ("Literal.Number", "1"), ("Operator.Word", "or"), ("Name.Function", "meta")),
        *(("Punctuation", "("), ("Name.Variable", "k"), ("Punctuation", ")"), ("Operator", "="), ("Operator", "=")),
        ("Literal.String.Double", '"#"'),
    ]


def test_the_shipped_textmate_grammar_is_up_to_date():
    assert json.loads(files("stijl.editors").joinpath("vscode/stijl.tmLanguage.json").read_text()) == textmate_grammar()


@pytest.mark.parametrize(("words", "offered"), [("stijl ge", "generate"), ("stijl solve --co", "--count")])
def test_shell_completion(cli, words, offered):
    asked = {"_STIJL_COMPLETE": "complete_bash", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert offered in cli(env=os.environ | asked).stdout.split()
