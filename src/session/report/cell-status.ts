/** Why a cell of a review has no value, in the words that the terminal and the report both use. */
export const CELL_STATUS = {
  found: "",
  absent: "not in the file, which was read whole",
  conflicting: "passages conflict",
  unverified: "not verified",
  unread: "not known",
} as const;
