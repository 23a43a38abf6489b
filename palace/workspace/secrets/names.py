"""Judging by name whether a variable or a file holds a secret."""

import functools
import re
from typing import Literal, NamedTuple

from palace.workspace.secrets.values import Look, words_of

_KEY_QUALIFIERS = {"api", "secret", "access", "private", "signing", "encryption", "auth", "master", "account"}
_OPEN_KEYS = {"public", "pub", "publishable", "cache", "primary", "foreign", "sort", "partition", "row"}
_TOKEN_QUALIFIERS = {"api", "auth", "access", "refresh", "bearer", "secret", "bot", "github", "slack"}
_PASS_QUALIFIERS = {
    *("db", "database", "smtp", "mail", "user", "admin", "root", "redis", "mysql", "ftp", "ssh"),
    *("require", "store", "key"),
}
# Last words that say which secret it is, where `_FILE` or `_LABEL` would say that it is something else.
_VARIANTS = {
    *("prod", "production", "live", "staging", "stage", "dev", "development", "local", "test", "testing"),
    *("qa", "uat", "ci", "sandbox", "default", "old", "new", "backup", "primary", "secondary", "replica"),
    *("admin", "root", "ro", "rw", "readonly", "eu", "us", "base", "b", "hex", "v", "value", "plain"),
}


# A name with one of these words is about a secret, and holds a label, an action or another thing's name.
_ABOUT = {
    *("reset", "forgot", "change", "update", "show", "hide", "enter", "confirm", "use", "is", "has", "no"),
    *("invalid", "wrong", "missing", "error", "err", "label", "type", "field", "icon"),
    *("existing", "pull", "tls"),
}
_SIGNING_IN = ("auth", "authorization", "login", "authenticate", "credential", "credentials")

TELLING_PARTS = (
    *(b"pass", b"pwd", b"secret", b"token", b"key", b"credential", b"auth", b"login"),
    *(b"getconnection", b"identified by"),
)
"""Every telling name holds one of these, in some letter case."""


class Telling(NamedTuple):
    """What a name says about its value."""

    kind: str
    least: Look
    """How secret the value must look. The vaguer the name, the higher this is."""
    takes_user: bool = False
    """Whether the name may be given a user and then a password, as in `login("ann", "...")`."""


@functools.lru_cache(maxsize=4096)
def telling(name: str) -> Telling | None:
    """Return what a name such as `DB_PASSWORD` says about its value, or None if it suggests no secret."""
    words = words_of(name)
    while words and words[-1] in _VARIANTS:
        words.pop()
    *_, previous, last = ["", "", *words]
    least = Look.PLAIN if _ABOUT.isdisjoint(words) else Look.MIXED
    if last.endswith(("password", "passwd", "passphrase")) or (previous, last) == ("identified", "by"):
        return Telling("password", least)
    if last in ("pass", "pwd") or (last.endswith("pass") and last[:-4] in _PASS_QUALIFIERS):
        return Telling("password", least if previous in _PASS_QUALIFIERS else Look.MIXED)
    if last.endswith("secret"):
        return Telling("secret", least)
    if last.endswith("key"):
        qualifier = last.removesuffix("key") or previous
        if qualifier in _KEY_QUALIFIERS:
            return Telling("secret key", least)
        # Most keys only look something up.
        is_open = qualifier in _OPEN_KEYS or not (qualifier or name.isupper())
        return None if is_open else Telling("key", Look.RANDOM)
    if last.endswith("token"):
        if (last.removesuffix("token") or previous) in _TOKEN_QUALIFIERS:
            return Telling("access token", least)
        return Telling("token", Look.LONG)  # Lexers have tokens too.
    if last in _SIGNING_IN or (previous, last) == ("get", "connection"):
        return Telling("credential", Look.LONG, takes_user=True)
    return None


TextKind = Literal["source", "settings", "translations", "like code", "plain"]
"""The kind of text, which decides if an unquoted word can be a secret. The last two are only guesses."""

# Shell scripts are absent, because their bare words are values.
_SOURCE = (
    r"pyi?|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kts?|scala|groovy|cs|fs|swift|dart|rb|php|lua|pl|exs?|erl"
    r"|[ch](?:pp|xx)?|cc|hh|mm?|zig|hs|ml|jl|r|sol|tf|gradle"
)
_SETTINGS = r"ya?ml|properties|ini|cfg|cnf|conf|env"
_TRANSLATIONS = (
    r"(?:^|/)(?:i18n|l10n|locales?|langs?|languages?|translations?)/(?:.*[/._])?[a-z]{2}(?:[-_@]\w{2,5})?[/.]"
    r"|\.(?:pot?|strings|arb|xlf)$"
)
_CODE = (
    r"(?m)^[ \t]*+(?:(?:def|class|import|function|func|fn|const|let|var|return|package|public|interface) "
    r"|from \S++ import )|\)[;:]$"
)


def text_kind_of(text: str, path: str) -> TextKind:
    if re.search(_TRANSLATIONS, path):
        return "translations"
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
