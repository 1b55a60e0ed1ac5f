import type { Checkpoint } from "./checkpoint.js";

export const DEFAULT_MODEL: Checkpoint = {
  name: "SmolLM2-360M-Instruct",
  repository: "HuggingFaceTB/SmolLM2-360M-Instruct",
  revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
  files: [
    { name: "config.json", bytes: 846, sha256: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee" },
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
    {
      name: "model.safetensors",
      bytes: 723_674_912,
      sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
    },
  ],
};
