export interface DownloadProgress {
  readonly name: string;
  readonly receivedBytes: number;
  readonly totalBytes: number;
}

export interface ModelSettings {
  /** A name that a server knows, the path of a .gguf file, or `hf:owner/repo[:quant]`. */
  readonly model?: string | undefined;
  readonly baseUrl?: string | undefined;
  readonly apiKey?: string | undefined;
  readonly window?: number | undefined;
  /** How long one request may take. */
  readonly timeoutSeconds?: number | undefined;
  /** A plan needs only sizes, so it downloads nothing and needs no key. */
  readonly purpose: "plan" | "run";
  readonly signal?: AbortSignal | undefined;
  readonly onDownload?: ((progress: DownloadProgress) => void) | undefined;
}
