import { generateKeyPairSync } from "node:crypto";
import { realpathSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { holdsPrivateKey, isCredentialFile } from "../../../src/files/read/secrets.js";
import { folderWith } from "../../support/command.js";
import { docxOf, paragraph } from "./office.js";
import { errorsFrom, PATHS, read, TEXT, valueFrom } from "./reading.js";

const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const KEY = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
const base64 = (text) => Buffer.from(text).toString("base64");

test("credential files are known by name, and their namesakes are not taken for them", () => {
  const secret = `id_rsa a/server.key prod.env .env.local credentials.json terraform.tfstate.backup x.tfvars .npmrc
    config/secrets.prod.yml home/.aws/credentials .ssh/work .git/config Store.P12 client_secret_12.json`;
  expect(secret.split(/\s+/).filter((path) => !isCredentialFile(path))).toEqual([]);
  const harmless = "id_rsa.pub credentials.ts secrets.md .env.example environment.yml key.txt cert.pem secrets/a.go";
  expect(harmless.split(" ").filter(isCredentialFile)).toEqual([]);
});

test("a private key is known in each form that it is kept in", () => {
  const forms = [
    KEY,
    privateKey.export({ type: "sec1", format: "pem", cipher: "aes-128-cbc", passphrase: "word" }).toString(),
    JSON.stringify({ private_key: KEY }),
    KEY.replace(/^/gm, "    # "),
    JSON.stringify(privateKey.export({ format: "jwk" }), null, 2),
    ...["", " ", "  "].map((lead) => base64(lead + KEY)),
  ];
  expect(forms.filter((form) => !holdsPrivateKey(form))).toEqual([]);
  const [first, , , , last] = KEY.split("\n");
  const mentions = [
    publicKey.export({ type: "spki", format: "pem" }).toString(),
    JSON.stringify(publicKey.export({ format: "jwk" })),
    `if (line === "${first}") return parse(rest);`,
    `${first}\n...\n${last}\n${"a".repeat(64)}`,
  ];
  expect(mentions.filter(holdsPrivateKey)).toEqual([]);
});

describe("secrets in a folder", () => {
  const FILES = {
    "a.txt": "notes",
    "prod.env": "TOKEN=1",
    "deploy.yml": `${"# filler\n".repeat(5000)}key: |\n${KEY}`,
    "wide.txt": Buffer.from(`\uFEFF${KEY}`, "utf16le"),
    "pasted.docx": docxOf(
      KEY.split("\n")
        .map((line) => paragraph(line))
        .join(""),
    ),
  };

  test.each([".", "*", "**/*"])("are passed over under %s, and listed", async (source) => {
    expect(await read(PATHS, FILES, { sources: [source] })).toMatchObject({
      value: ["a.txt"],
      warnings: [
        "not read (credentials): prod.env",
        "not read (holds a private key): deploy.yml, pasted.docx, wide.txt",
      ],
    });
  });

  test("are read when a user names them", async () => {
    expect(await read(PATHS, FILES)).toMatchObject({ value: Object.keys(FILES).sort(), warnings: [] });
  });

  test.each(["prod.env", "deploy.yml", "pasted.docx", "link.txt"])(
    "a confined client may not name %s",
    async (path) => {
      const folder = realpathSync(folderWith(FILES));
      symlinkSync(join(folder, "prod.env"), join(folder, "link.txt"));
      const { diagnostics } = await read(TEXT, {}, { folder, sources: [path], mayRead: () => true });
      expect(diagnostics.map(({ code }) => code)).toEqual(["input/forbidden"]);
    },
  );

  test("nor have a key read as one JSON value", async () => {
    const [program, files] = ["let main (a : {key : Text}) = a.key", { "a.json": JSON.stringify({ key: KEY }) }];
    expect(await errorsFrom(program, files, { mayRead: () => true })).toEqual([
      "a.json holds a private key, so it may not be read here",
    ]);
  });
});

describe("git's other lists", () => {
  afterEach(() => void vi.unstubAllEnvs());

  test("info/exclude and the user's own list are obeyed, below .gitignore", async () => {
    const folder = folderWith({
      "config/git/ignore": "*.bak",
      "r/.git/info/exclude": "local*",
      "r/.gitignore": "!local-kept.txt",
      ...Object.fromEntries(["a.txt", "a.bak", "local.txt", "local-kept.txt"].map((name) => [`r/src/${name}`, "x"])),
    });
    vi.stubEnv("XDG_CONFIG_HOME", join(folder, "config")).stubEnv("GIT_CONFIG_GLOBAL", join(folder, "none"));
    for (const source of ["r", "r/src", "r/**/*"])
      expect(await valueFrom(PATHS, {}, { folder, sources: [source] })).toEqual([
        "r/src/a.txt",
        "r/src/local-kept.txt",
      ]);
  });

  test("a worktree obeys the list of the repository that it belongs to", async () => {
    const files = {
      "main/.git/info/exclude": "b.txt",
      "main/.git/worktrees/w/commondir": "../..\n",
      "w/.git": "gitdir: ../main/.git/worktrees/w\n",
      "w/a.txt": "x",
      "w/b.txt": "x",
    };
    expect(await valueFrom(PATHS, files, { sources: ["w"] })).toEqual(["w/a.txt"]);
  });
});
