export type RequestFields = Readonly<Record<string, unknown>>;

export interface DownloadProgress {
  readonly name: string;
  readonly receivedBytes: number;
  readonly totalBytes: number;
}

export interface BatchSettings {
  /** The cache's folder, where batch ids are kept. */
  readonly folder: string;
  readonly firstWaitMs?: number | undefined;
  /** Of one file. */
  readonly limits?: { readonly requests: number; readonly bytes: number } | undefined;
}

export interface ModelSettings {
  /** A name that a server knows, the path of a .gguf file, or `hf:owner/repo[:quant]`. */
  readonly model?: string | undefined;
  readonly baseUrl?: string | undefined;
  readonly apiKey?: string | undefined;
  readonly window?: number | undefined;
  /** Tokens for hidden reasoning, on top of each reply's cap. Without it, a model gets some once it is known to think. */
  readonly thinkingRoom?: number | undefined;
  /** Further fields of each request to a server. One that is null is not sent. */
  readonly requestFields?: RequestFields | undefined;
  /** How long one request may take. */
  readonly timeoutSeconds?: number | undefined;
  /** The URL of a Redis, whose workers serve the model in place of a server. */
  readonly queue?: string | undefined;
  /** How long to wait for a worker, or for Redis to come back. */
  readonly queueWaitSeconds?: number | undefined;
  /** True when a limit on money rests on the price that the workers give. */
  readonly budgetsOnPrice?: boolean | undefined;
  readonly batch?: BatchSettings | undefined;
  /** Told what a queue or a batch is waiting for. */
  readonly onNotice?: ((notice: string) => void) | undefined;
  /** A plan needs only sizes, so it downloads nothing and needs no key. */
  readonly purpose: "plan" | "run";
  readonly signal?: AbortSignal | undefined;
  readonly onDownload?: ((progress: DownloadProgress) => void) | undefined;
}
