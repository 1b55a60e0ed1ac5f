import { hash } from "node:crypto";
import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { DatabaseSyncInstance, StatementSyncInstance } from "@photostructure/sqlite";
import envPaths from "env-paths";
import { tryCatch, type TaskEither } from "fp-ts/lib/TaskEither.js";
import * as E from "fp-ts/lib/Either.js";
import { error, warning, type Diagnostic } from "../base/diagnostics/diagnostic.js";

export interface StoreSize {
  readonly replies: number;
  readonly bytes: number;
}

/** The cache of replies. Any number of processes may have it open. */
export interface ReplyStore {
  /** The path of its file. */
  readonly place: string;
  /** A warning, once the file has been found to be damaged. */
  readonly damage: Diagnostic | undefined;
  /** A damaged entry is a miss. */
  get(key: string): string | undefined;
  /** When it returns, the reply will outlive this process. */
  put(key: string, reply: string): E.Either<Diagnostic, void>;
  size(): E.Either<Diagnostic, StoreSize>;
  clear(): E.Either<Diagnostic, void>;
  close(): void;
}

/** A new format takes a new name, so that two versions of lamrun can share a folder. */
const FILE_NAME = "replies-v1.sqlite";
const FILE_ENDINGS = ["", "-wal", "-shm"];
const LOCK_WAIT_MS = 30_000;
const CLOSING_WAIT_MS = 1_000;
const SQLITE = { busy: 5, corrupt: 11, notADatabase: 26 };

const SET_UP = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL, checksum TEXT NOT NULL)`;

export function storeFolder(directory: string | undefined): string {
  return resolve(directory ?? join(envPaths("lamrun", { suffix: "" }).cache, "replies"));
}

export function openStore(directory: string | undefined): TaskEither<Diagnostic, ReplyStore> {
  const folder = storeFolder(directory);
  const place = join(folder, FILE_NAME);
  const open = async (): Promise<ReplyStore> => {
    const { DatabaseSync } = await import("@photostructure/sqlite");
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const deadline = Date.now() + LOCK_WAIT_MS;
    for (;;) {
      try {
        return new SqliteStore(place, () => new DatabaseSync(place, { timeout: LOCK_WAIT_MS }));
      } catch (cause) {
        // SQLite does not wait for the lock when two processes turn a new file to WAL at once.
        if (codeOf(cause) !== SQLITE.busy || Date.now() > deadline) throw cause;
        await sleep(10);
      }
    }
  };
  return tryCatch(open, trouble("opened", place));
}

interface Connection {
  readonly database: DatabaseSyncInstance;
  readonly select: StatementSyncInstance;
  readonly insert: StatementSyncInstance;
}

class SqliteStore implements ReplyStore {
  damage: Diagnostic | undefined;
  private connection: Connection;

  constructor(
    readonly place: string,
    private readonly openDatabase: () => DatabaseSyncInstance,
  ) {
    try {
      this.connection = this.connect();
    } catch (cause) {
      if (!isDamage(cause)) throw cause;
      this.connection = this.startAfresh();
      this.damage = warning("input/cache-damaged", `the cache at ${place} was unreadable, so a new one was begun`);
    }
  }

  get(key: string): string | undefined {
    try {
      const row = this.connection.select.get(key) as { reply: string; checksum: string } | undefined;
      return row && row.checksum === checksumOf(key, row.reply) ? (JSON.parse(row.reply) as string) : undefined;
    } catch (cause) {
      this.noteDamage(cause);
      return undefined;
    }
  }

  put(key: string, reply: string): E.Either<Diagnostic, void> {
    // As JSON, a NUL or half of a surrogate pair comes back as it went in.
    const json = JSON.stringify(reply);
    try {
      this.connection.insert.run(key, json, checksumOf(key, json));
    } catch (cause) {
      if (!this.noteDamage(cause)) return E.left(trouble("written", this.place)(cause));
    }
    return E.right(undefined);
  }

  size(): E.Either<Diagnostic, StoreSize> {
    const bytesOf = (ending: string): number => statSync(this.place + ending, { throwIfNoEntry: false })?.size ?? 0;
    return E.tryCatch(
      () => ({
        ...(this.connection.database.prepare("SELECT count(*) AS replies FROM replies").get() as { replies: number }),
        bytes: bytesOf("") + bytesOf("-wal"),
      }),
      trouble("read", this.place),
    );
  }

  clear(): E.Either<Diagnostic, void> {
    const clear = (): void => {
      try {
        // Emptying the file in place is safe for other runs that have it open.
        this.connection.database.exec("DELETE FROM replies; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)");
      } catch {
        // That needs a sound file and some free space, and removing it needs neither.
        this.close();
        this.connection = this.startAfresh();
      }
      this.damage = undefined;
    };
    return E.tryCatch(clear, trouble("cleared", this.place));
  }

  close(): void {
    const { database } = this.connection;
    if (!database.isOpen) return;
    try {
      // Open statements put off SQLite's own checkpoint, and a copy of the one file should hold every reply.
      database.exec(`PRAGMA busy_timeout = ${CLOSING_WAIT_MS}; PRAGMA wal_checkpoint(TRUNCATE)`);
    } catch {
      // The replies are still in the log, where the next run finds them.
    }
    database.close();
  }

  private connect(): Connection {
    // SQLite would let everyone read the file. Its side files take this one's mode.
    // An existing file is left unopened, since closing it would drop all of this process's locks on it.
    if (!statSync(this.place, { throwIfNoEntry: false })) appendFileSync(this.place, "", { mode: 0o600 });
    const database = this.openDatabase();
    try {
      database.exec(SET_UP);
      return {
        database,
        select: database.prepare("SELECT reply, checksum FROM replies WHERE key = ?"),
        insert: database.prepare("INSERT OR REPLACE INTO replies VALUES (?, ?, ?)"),
      };
    } catch (cause) {
      database.close();
      throw cause;
    }
  }

  private startAfresh(): Connection {
    for (const ending of FILE_ENDINGS) rmSync(this.place + ending, { force: true });
    return this.connect();
  }

  private noteDamage(cause: unknown): boolean {
    if (!isDamage(cause)) return false;
    this.damage = warning("input/cache-damaged", `part of the cache at ${this.place} is damaged`, {
      notes: ["the replies that belong there are asked for again in every run"],
      hint: "clear the cache once this job is done",
    });
    return true;
  }
}

/** SQLite notices damage to its own structure, but not to the text in a row. */
function checksumOf(key: string, json: string): string {
  return hash("sha256", key + json, "base64url").slice(0, 11);
}

/** The low byte of an extended result code is its family. */
function codeOf(cause: unknown): number {
  return ((cause as { errcode?: number }).errcode ?? 0) & 0xff;
}

function isDamage(cause: unknown): boolean {
  return codeOf(cause) === SQLITE.corrupt || codeOf(cause) === SQLITE.notADatabase;
}

function trouble(verb: string, place: string): (cause: unknown) => Diagnostic {
  return (cause) =>
    error("input/cache", `the cache at ${place} cannot be ${verb}: ${(cause as Error).message}`, {
      hint: isDamage(cause)
        ? "clear the cache"
        : "check that the disk has room and the folder is writable, or give another --cache-dir, or --no-cache",
    });
}
