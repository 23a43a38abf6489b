"""Secrets are assembled at run time, so that no scanner finds one in this file."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from palace.workspace.secrets.masking import find_credential, mask_secrets
from palace.workspace.secrets.names import is_secret_file
from palace_outputs.blocks import MASK
from support.credentials import WAYS

VALUE = "q7Zr" + "4mXw9Lp2"
BEGIN, END = (f"-----{word} RSA " + "PRIVATE KEY-----" for word in ("BEGIN", "END"))
KEY = [BEGIN, VALUE * 5, VALUE * 5, "Ab3d==", END]


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ('URL = "postgres://app:@@@db/shop"', VALUE),
        ("redis://:@@@cache", "a@" + VALUE),
        ('password = "@@"', "sword" + "fish"),
        ('SECRET_KEY: str = "@@"', VALUE + "(#!"),
        ('{"apiKey": "@@", "a": 1}', VALUE),
        ("config['client_secret'] = '@@'", VALUE),
        ('token := "@@"', VALUE),
        ("db:\n  password: @@ # main", "sword" + "fish"),
        ("export DB_PASSWORD=@@", "sword" + "fish"),
        ("spring.datasource.password=@@", VALUE),
        ("Server=db;Password=@@;", VALUE),
        ("use @@ here", "gh" + "p_" + VALUE * 3),
        ("id @@", "AK" + "IA" + "Q7ZR4MXW" * 2),
    ],
)
def test_only_the_value_is_masked(template: str, secret: str) -> None:
    assert mask_secrets(template.replace("@@", secret, 1)) == template.replace("@@", MASK, 1)


@pytest.mark.parametrize(
    "line",
    [
        'password = os.environ["PW"]',
        'token_type = "bearer"',
        'key_salt = "django.contrib.auth.tokens.X"',
        'PASSWORD_FIELD = "password"',
        "token = lexer.next()",
        "password = self.password",
        "password: str",
        '"pbkdf2-password": "1.2.1",',
        "connect(password=password, api_key=key2)",
        "def f(raw):\n    password = hashed\n",
        'labels = {"password": "Enter your password"}',
        "password: ${DB_PASSWORD}",
        'url = f"postgres://{user}:{pw}@db"',
        "http://localhost:8080/a@b",
        f'if text.startswith("{BEGIN}"):\n    return load(text)',
    ],
)
def test_ordinary_code_is_untouched(line: str) -> None:
    assert (mask_secrets(line), find_credential(line)) == (line, None)


@pytest.mark.parametrize("joint", ["\n", "\\n", '\\n" +\n  "'])
def test_private_keys(joint: str) -> None:
    assert mask_secrets(joint.join(KEY)) == joint.join([BEGIN, MASK, MASK, MASK, END])


@given(
    st.lists(
        st.sampled_from(
            [*KEY, "", "def f():", "API_KEY = (", f'"{VALUE}"', f"password: {VALUE}", 'secret = "', "a"]
        )
    ),
)
def test_masking_keeps_every_line(lines: list[str]) -> None:
    lines = ["start", *lines]
    masked = mask_secrets("\n".join(lines)).split("\n")
    assert len(masked) == len(lines)


@pytest.mark.parametrize(
    ("path", "template", "secret"),
    [
        ("a.py", 'x = os.environ.get("DB_PASSWORD", "@@")', VALUE),
        ("a.py", 'x = os.getenv(\n    "DB_PASSWORD",\n    default="@@",\n)', VALUE),
        ("a.js", 'const s = process.env.JWT_SECRET || "@@";', VALUE),
        ("a.ts", 'const s =\n  process.env["JWT_SECRET"] ??\n  "@@";', VALUE),
        ("a.py", 'API_KEY = (\n    "@@"\n    "@@"\n)', VALUE),
        ("a.js", 'const apiKey =\r\n  "@@";', VALUE),
        ("a.py", 'user, password = "ann", "@@"', VALUE),
        ("a.py", 'DB_PASSWORD = "@@"', "Sword" + "fish"),
        ("a.py", 'PASSWORD = """\n@@\n"""', VALUE),
        ("a.json", '{"name": "DB_PASSWORD", "value": "@@"}', VALUE),
        ("a.py", 'secret_key = b"@@"', "kqXw" + "LJVOcV"),
        ("a.py", 'DB_PASSWORD_PROD = "@@"', VALUE),
        ("a.py", 'STRIPE_KEY = "@@"', VALUE * 2),
        ("a.yaml", "- name: DB_PASSWORD\n  value: @@\n- name: HOST\n  value: db1.local", VALUE),
        ("a.yaml", '- name: "DB_PASSWORD"\n  value: "@@"', VALUE),
        ("a.xml", "<password>@@</password>", VALUE),
        ("a.xml", "<password>\n  @@\n</password>", VALUE),
        ("a.xml", '<add key="ApiKey" value="@@"/>', VALUE),
        ("a.py", 'AWS_SECRET_ACCESS_KEY = "@@"', f"/{VALUE * 3}+/a"),
        ("a.sh", "export AWS_SECRET_ACCESS_KEY=@@", f"/{VALUE * 3}+/a"),
        ("a.yml", "db_password: @@ # main", "Leak18;abc&def"),
        ("a.yml", "db_password: @@", "a;b(c)&d1"),
        ("a.yml", "db_password: >-\n  @@", VALUE),
        ("a.yml", "PW: ${DB_PASSWORD:-@@}", VALUE),
        ("a.cs", 'var c = "Server=db;Password=@@;";', VALUE),
    ],
)
def test_a_secret_is_masked_in_its_language(path, template, secret):
    assert mask_secrets(template.replace("@@", secret), path) == template.replace("@@", MASK)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "self.password = hashed2pw"),
        ("", "self.password = hashed2pw"),
        ("a.js", "  accessToken: oauth2Token"),
        ("a.go", "password := sha256sum"),
        ("a.go", 'user, password := "username", "password"'),
        ("a.js", "type = hidden ? 'password' : 'text'"),
        ("a.js", "mode = hidden ? 'password' : 'visible'"),
        ("de.json", '"password": "Passwort"'),
        ("lang/nl/auth.php", "'password' => 'wachtwoord',"),
        ("a.js", "password: 'required|min:8'"),
        ("a.ts", "ResetPassword = 'auth/resetPassword'"),
        ("a.js", "fetch(url, { credentials: 'include' })"),
        ("a.js", "login(user, 'oauth2')"),
        ("a.js", "login('bannedUser4', name)"),
        ("a.py", 'row = {"key1": "value1", "cover_key": "OL1111795M"}'),
        ("a.py", 'password = read("prod2-db")'),
        ("a.yaml", "existingSecret: postgres-admin"),
        ("a.py", 'name = form.get("password", "missing")'),
        ("a.py", 'FIELDS = ("DB_PASSWORD", "hostname")'),
        ("a.py", 'SESSION_KEY = "_auth_user_backend"'),
        ("a.py", 'DB_PASSWORD_FILE = "db1.txt"'),
        ("a.py", 'DB_PASSWORD = "/run/secrets/DbPassword1"'),
        ("a.py", 'if not password:\n    "nothing1".upper()'),
        ("a.ts", "let all: Array<Password>\nother1\n"),
        ("a.yml", "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db}"),
        ("a.xml", "<password>${env.DB_PASSWORD}</password>"),
    ],
)
def test_code_that_only_handles_a_secret_is_untouched(path, text):
    assert mask_secrets(text, path) == text


@pytest.mark.parametrize(("path", "template", "secret"), WAYS)
def test_ordinary_ways_to_write_a_credential(path, template, secret):
    assert mask_secrets(template.replace("@@", secret, 1), path) == template.replace("@@", MASK, 1)


def test_credentials_are_named() -> None:
    assert find_credential("\n".join(KEY)) == "private key"
    assert find_credential(f"log in with password={VALUE} first") == "password"
    assert find_credential("The password: rotated monthly. Token: opaque") is None


@pytest.mark.parametrize("unit", ["password=", "token: '", "://a:", "eyJ", "sk-", BEGIN, " ", "\n"])
def test_repetitive_text_takes_linear_time(unit: str) -> None:
    started = time.process_time()
    mask_secrets(unit * (100_000 // len(unit)))
    assert time.process_time() - started < 5


def test_secret_files() -> None:
    secret = [".env", "app/.env.local", "tls/server.key", "id_rsa", ".aws/credentials", ".NPMRC"]
    ordinary = [".env.example", "sample.env", "env.py", "secrets.py", "id_rsa.pub", "credentials.go"]
    assert [path for path in secret + ordinary if is_secret_file(path)] == secret


def test_a_capitalised_word_is_a_password_in_a_variable_and_a_label_under_a_key():
    assert mask_secrets('password = "Sword' + 'fish"', "app.py") == 'password = "[REDACTED]"'
    assert mask_secrets('{"password": "Passwort"}', "app.py") == '{"password": "Passwort"}'
