"""Files that exist to hold secrets, known by name alone."""

_NAMES = {
    *(".env", ".envrc", ".flaskenv", ".dev.vars", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass"),
    *(".htpasswd", ".git-credentials", ".dockercfg", ".s3cfg", ".boto", ".my.cnf", ".vault-token"),
    *("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_ecdsa_sk", "id_ed25519_sk", "kubeconfig"),
    *("credentials", "credentials.json", ".credentials.json", "credentials.toml", ".secrets"),
    *("secrets.json", "secrets.yaml", "secrets.yml", "secrets.toml", "client_secret.json"),
    *("service-account.json", "service_account.json", "application_default_credentials.json"),
}
_SUFFIXES = (
    *(".env", ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".keytab"),
    *(".tfstate", ".tfstate.backup", ".tfvars", ".docker/config.json", ".kube/config"),
)
_TEMPLATE_WORDS = {"example", "sample", "template", "dist", "defaults", "tpl", "tmpl", "schema"}


def is_secret_file(path: str) -> bool:
    path = path.lower()
    name = path[path.rfind("/") + 1 :]
    if name in _NAMES or path.endswith(_SUFFIXES) or name.startswith((".env.", ".env-", ".env_")):
        return _TEMPLATE_WORDS.isdisjoint(name.replace("-", ".").replace("_", ".").split("."))
    return False
