"""A file whose suffix several languages use is told by its text."""

import pytest

from palace.index.roles import Role, presume, signs_of
from palace_scanners.scanner import scan_text

CLASS = "@interface Box : NSObject\n- (void)seal;\n@end\n"


@pytest.mark.parametrize(
    ("path", "text", "language", "names"),
    [
        ("area.m", "function a = area(r)\n% @interface x\nf = @(x) x;\na = pi * r^2;\nend\n", "text", []),
        ("area.m", "# include the rim\nfunction a = area(r)\nend\n", "text", []),
        ("main.m", "#import <a.h>\nint main(void) { return 0; }\n", "objc", ["main"]),
        ("Box.h", CLASS, "objc", ["Box", "seal"]),
        ("box.h", "/**\n * @interface Box\n */\nclass Box { void seal(); };\n", "cpp", ["Box", "seal"]),
        ("box.h", "#ifdef __OBJC__\n@class A;\n#endif\nint seal(void);\n", "cpp", None),
        ("box.h", f"int seal(void);\n#ifdef __OBJC__\n{CLASS}#endif\n", "cpp", None),
    ],
)
def test_the_text_decides(path, text, language, names):
    found, facts = scan_text(path, text)
    assert found.name == language
    if names is not None:
        assert [symbol.name for symbol in facts.symbols] == names
        assert not facts.partly_parsed


@pytest.mark.parametrize(
    ("path", "text", "role"),
    [
        ("area.m", "function a = area(r)\nend\n", Role.SOURCE),
        ("Shop/BoxTests.m", "#import <XCTest/XCTest.h>\n", Role.TEST),
        ("lua/box_spec.lua", "describe('box', function() end)\n", Role.TEST),
        ("lib/box_test.exs", "defmodule BoxTest do\nend\n", Role.TEST),
    ],
)
def test_roles(path, text, role):
    assert presume(path, signs_of(path, text, *scan_text(path, text))) == (role, False)
