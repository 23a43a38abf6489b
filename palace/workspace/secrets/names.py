"""Judging by name whether a variable or a file holds a secret, and whether a value could be that secret."""

import re
from typing import Literal

from palace.workspace.secrets.shapes import is_placeholder

_WORDS = r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+"
_KEY_QUALIFIERS = {"api", "secret", "access", "private", "signing", "encryption", "auth", "master", "account"}
_OPEN_KEYS = {"public", "pub", "publishable", "cache", "primary", "foreign", "sort", "partition", "row"}
_TOKEN_QUALIFIERS = {"api", "auth", "access", "refresh", "bearer", "secret", "bot", "github", "slack"}
_PASS_QUALIFIERS = {"db", "database", "smtp", "mail", "user", "admin", "root", "redis", "mysql", "ftp"}
_FIELD_WORDS = {"new", "old", "current", "confirm", "user", "id", "x", "http", "field", "raw", "the", "a"}
# Last words that say which secret it is, where `_FILE` or `_LABEL` would say that it is something else.
_VARIANTS = {
    *("prod", "production", "live", "staging", "stage", "dev", "development", "local", "test", "testing"),
    *("qa", "uat", "ci", "sandbox", "default", "old", "new", "backup", "primary", "secondary", "replica"),
    *("admin", "root", "ro", "rw", "readonly", "eu", "us", "base", "b", "hex", "v", "value", "plain"),
}


def kind_of(name: str) -> str | None:
    """Return the kind of secret that a variable's name suggests, such as "password", or None."""
    words = _words(name)
    while words and words[-1] in _VARIANTS:
        words.pop()
    *_, previous, last = ["", "", *words]
    if last.endswith(("password", "passwd", "passphrase")):
        return "password"
    if last in ("pass", "pwd"):
        return "password" if previous in _PASS_QUALIFIERS else "token"
    if last.endswith("secret"):
        return "secret"
    if last.endswith("key"):
        qualifier = last.removesuffix("key") or previous
        if qualifier in _KEY_QUALIFIERS:
            return "secret key"
        return "key" if (qualifier or name.isupper()) and qualifier not in _OPEN_KEYS else None
    if last.endswith("token"):
        return "access token" if (last.removesuffix("token") or previous) in _TOKEN_QUALIFIERS else "token"
    return "token" if last.startswith("credential") else None


def could_be_secret(value: str, name: str, kind: str) -> bool:
    if len(value) < 4 or is_placeholder(value) or _is_location(value):
        return False
    if re.fullmatch(r"[~^<>=v]*\d+\.\d+\.[\w.-]+", value):
        return False  # The version of a package whose name ends in a secret word.
    words, name_words = set(_words(value)), set(_words(name))
    if " " in value:  # A passphrase, unless it reads like a label or a message.
        return (
            kind == "password"
            and re.fullmatch(r"[a-z0-9]+(?: [a-z0-9]+){2,}", value) is not None
            and (words.isdisjoint(name_words | {"is", "be", "not", "the", "to"}))
        )
    if re.fullmatch(r"[A-Za-z_.-]+[12]?", value) and words <= name_words | _FIELD_WORDS:
        return False  # The name of a field or a header.
    if re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+|[a-z_]+(?:\.[A-Za-z_]+){2,}", value):
        return False  # The name of an environment variable or of a class.
    if kind == "key":  # Most keys only look something up.
        return _looks_random(value)
    if kind == "token":  # Lexers have tokens too, so this one must look random.
        return len(value) >= 12 and bool(re.search(r"\d[A-Za-z]|\d{4}|^[A-Za-z]{24,}$", value))
    return kind == "password" or len(value) >= 6


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(_WORDS, name)]


def _is_location(value: str) -> bool:
    if value.startswith("/"):  # One base64 value in 64 starts with a slash too.
        is_base64 = re.fullmatch(r"(?=.*[A-Z])[A-Za-z0-9+/]{16,}=*", value) is not None
        return not is_base64 or re.match(r"/[A-Za-z][a-z]{2,}/", value) is not None
    return value.startswith(("./", "~/")) or "://" in value


def _looks_random(value: str) -> bool:
    """Say whether a value is a UUID, or has a long run that keeps mixing digits and letter cases."""
    if re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value):
        return True
    return any(
        len(stretch) < (3 if stretch.isalpha() else 4) * len(re.findall(rf"\d+|{_WORDS}", stretch))
        for stretch in re.findall(r"[A-Za-z0-9+/]{12,}", value)
    )


TextKind = Literal["source", "settings", "like code", "plain"]
"""The kind of text, which decides if an unquoted word can be a secret. The last two are only guesses."""

# Shell scripts are absent, because their bare words are values.
_SOURCE = (
    r"pyi?|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|cs|fs|swift|dart|rb|php|lua|pl|exs?|erl"
    r"|[ch](?:pp|xx)?|cc|hh|mm?|zig|hs|ml|jl|r|sol|tf"
)
_SETTINGS = r"ya?ml|properties|ini|cfg|cnf|conf|env"
_CODE = (
    r"(?m)^[ \t]*+(?:(?:def|class|import|function|func|fn|const|let|var|return|package|public|interface) "
    r"|from \S++ import )|\)[;:]$"
)


def text_kind_of(text: str, path: str) -> TextKind:
    _, dot, suffix = path.lower().rpartition(".")
    if dot and re.fullmatch(_SOURCE, suffix):
        return "source"
    if dot and re.fullmatch(_SETTINGS, suffix):
        return "settings"
    return "like code" if re.search(_CODE, text) else "plain"


_SECRET_FILE_NAMES = {
    *(".env", ".envrc", ".flaskenv", ".dev.vars", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass"),
    *(".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".boto", ".my.cnf", ".vault-token"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", "kubeconfig"),
    *("credentials", "credentials.json", ".credentials.json", "credentials.toml", ".secrets"),
    *("secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", "client_secret.json"),
    *("service-account.json", "service_account.json", "application_default_credentials.json"),
}
_SECRET_FILE_SUFFIXES = (
    *(".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab"),
    *(".tfstate", ".tfstate.backup", ".tfvars", ".docker/config.json", ".kube/config"),
)
_TEMPLATE_WORDS = {"example", "sample", "template", "dist", "defaults", "tpl", "tmpl", "schema"}


def is_secret_file(path: str) -> bool:
    """Say whether a file exists to hold secrets, as `.env` does. A template of one doesn't."""
    path = path.lower()
    name = path[path.rfind("/") + 1 :]
    if (
        name in _SECRET_FILE_NAMES
        or path.endswith(_SECRET_FILE_SUFFIXES)
        or name.startswith((".env.", ".env-", ".env_"))
    ):
        return _TEMPLATE_WORDS.isdisjoint(name.replace("-", ".").replace("_", ".").split("."))
    return False
