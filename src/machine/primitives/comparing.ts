import { differences } from "../../base/text/differences.js";
import { Text } from "../../base/text/text.js";
import { List } from "../values/list.js";
import { listOfSome } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { textWithin } from "../values/unknown.js";
import { record } from "../values/value.js";
import { primitive, type Primitive } from "./primitive.js";

/** A token has at least a byte. */
const LONGEST_KIND = "renumbered".length;

export const COMPARING: readonly Primitive[] = [
  primitive<[Text, Text]>({
    name: "differences",
    type: "Text -> Text -> [{kind : Text, before : Text, after : Text}]",
    doc: 'Where two texts differ in more than their spacing, sentence by sentence. `kind` is "changed", "added", "removed", "moved" or "renumbered", and a side that has nothing is empty.',
    example:
      'differences "Pay. Wait a day." "Pay.\\nWait a year." == [{kind = "changed", before = "Wait a day.", after = "Wait a year."}]',
    run: ([first, second]) =>
      List.of(
        differences(first, second).map(({ kind, before, after }) => record({ kind: Text.of(kind), before, after })),
      ),
    bound: ([first, second], { counter }) =>
      listOfSome(
        record({ kind: textWithin(1, LONGEST_KIND), before: sliceOf(first, counter), after: sliceOf(second, counter) }),
        { min: 0, max: mostCharacters(first) + mostCharacters(second) },
      ),
  }),
];
