import type { Checkpoint } from "./checkpoint.js";

const SMOLLM2_TOKENIZER = [
  {
    name: "tokenizer_config.json",
    bytes: 3764,
    sha256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
  },
  {
    name: "tokenizer.json",
    bytes: 2_104_556,
    sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
  },
];

export const DEFAULT_MODEL: Checkpoint = {
  name: "SmolLM2-360M-Instruct",
  repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
  revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
  files: [
    { name: "config.json", bytes: 846, sha256: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee" },
    ...SMOLLM2_TOKENIZER,
    {
      name: "model.safetensors",
      bytes: 723_674_912,
      sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    },
  ],
};

const LARGER_MODEL: Checkpoint = {
  name: "SmolLM2-1.7B-Instruct",
  repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
  revision: "31b70e2e869a7173562077fd711b654946d38674",
  files: [
    { name: "config.json", bytes: 908, sha256: "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea" },
    ...SMOLLM2_TOKENIZER,
    {
      name: "model.safetensors",
      bytes: 3_422_777_952,
      sha256: "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
    },
  ],
};

/** These repositories hold no GGUF file, so their weights are converted. */
export const KNOWN_MODELS: readonly Checkpoint[] = [DEFAULT_MODEL, LARGER_MODEL];
