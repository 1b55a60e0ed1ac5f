import { sep } from "node:path";

const DATA = String.raw`(?:json|ya?ml|toml|ini|xml|properties|cfg|conf|txt|csv|db)`;

/** Each matches the end of a path. Source code about secrets, such as `credentials.ts`, is not among them. */
const CREDENTIAL_NAMES = [
  // Environment files, but not their templates.
  String.raw`[^/]*\.env|\.envrc|\.env\.(?!(?:[^/]*\.)?(?:example|sample|template|dist)$)[^/]+|\.dev\.vars`,
  String.raw`[^/]*\.env\.(?:local|dev|development|staging|prod|production|bak|old)`,
  // Keys and their stores.
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|\.(?:ssh|gnupg)/.+`,
  String.raw`[^/]+\.(?:key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|keychain(?:-db)?)`,
  // Saved passwords and tokens.
  String.raw`(?:[^/]*[-_.])?(?:credentials|secrets)\.${DATA}|\.?(?:credentials|secrets)|secret\.(?:json|ya?ml)`,
  String.raw`(?:credentials|secrets)\.(?:[^/]+\.(?:json|ya?ml|toml))|client_secret[^/]*\.json|[^/]*accesskeys\.csv|token\.json`,
  String.raw`[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|s3cfg|boto|vault-token|dockercfg)`,
  String.raw`\.(?:aws|azure|config/gcloud)/.+|\.kube/config|(?:[^/]+\.)?kubeconfig|\.docker/config\.json|gh/hosts\.yml`,
  String.raw`\.git/config|\.[a-z]+_history|wp-config\.php`,
  // Terraform keeps the passwords of all that it has made.
  String.raw`[^/]*\.tfstate(?:\.[^/]+)?|[^/]*\.tfvars(?:\.json)?|\.terraformrc`,
];

const CREDENTIAL = new RegExp(`(?:^|/)(?:${CREDENTIAL_NAMES.join("|")})$`, "i");

export function isCredentialFile(path: string): boolean {
  return CREDENTIAL.test(path.replaceAll(sep, "/"));
}

/** A key's body must follow its first line, so that code and manuals that only mention that line are still read. */
const PRIVATE_KEY = new RegExp(
  [
    String.raw`BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4}(?:(?!-{4} ?END)[^]){0,400}?[A-Za-z\d+/\\]{40}`,
    String.raw`PuTTY-User-Key-File-\d: [^]{0,4000}?Private-Lines: \d`,
    String.raw`AGE-SECRET-KEY-1[A-Z\d]{58}`,
    // "PRIVATE KEY-----" in base64, at each of its three alignments, as in a Kubernetes secret.
    String.raw`UFJJVkFURSBLRVktLS0t|BSSVZBVEUgS0VZLS0t|QUklWQVRFIEtFWS0tLS0`,
    // A JSON Web Key with its private part.
    String.raw`"kty"[^{}]{0,2000}?"d" ?: ?"[\w-]{40}|"d" ?: ?"[\w-]{40}[^{}]{0,4000}?"kty"`,
  ].join("|"),
);

export function holdsPrivateKey(text: string): boolean {
  return PRIVATE_KEY.test(text);
}

/** Why a file may not be given to a client that is confined to some folders, if it may not. */
export function secretIn(realPath: string, text: string): string | undefined {
  if (isCredentialFile(realPath)) return "it is a credential file";
  return holdsPrivateKey(text) ? "it holds a private key" : undefined;
}
