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

const SMOLLM3: Checkpoint = {
  name: "SmolLM3-3B",
  repository: "HuggingFaceTB/SmolLM3-3B",
  revision: "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
  files: [
    { name: "config.json", bytes: 1915, sha256: "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1" },
    {
      name: "chat_template.jinja",
      bytes: 5572,
      sha256: "a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39",
    },
    {
      name: "tokenizer.json",
      bytes: 17_208_819,
      sha256: "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
    },
    {
      name: "model-00001-of-00002.safetensors",
      bytes: 4_966_315_264,
      sha256: "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd",
    },
    {
      name: "model-00002-of-00002.safetensors",
      bytes: 1_183_919_744,
      sha256: "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43",
    },
  ],
};

/** These repositories hold no GGUF file, so their weights are converted. */
export const KNOWN_MODELS: readonly Checkpoint[] = [DEFAULT_MODEL, LARGER_MODEL, SMOLLM3];

export const DEFAULT_EMBEDDER: Checkpoint = {
  name: "all-MiniLM-L6-v2",
  repository: "sentence-transformers/all-MiniLM-L6-v2",
  revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
  isEncoder: true,
  files: [
    { name: "config.json", bytes: 612, sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41" },
    {
      name: "tokenizer.json",
      bytes: 466_247,
      sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    {
      name: "model.safetensors",
      bytes: 90_868_376,
      sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
  ],
};
