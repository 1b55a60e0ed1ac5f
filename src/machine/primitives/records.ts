import { filesIn, takeRecords } from "../../base/text/records.js";
import type { Text } from "../../base/text/text.js";
import { List } from "../values/list.js";
import { SLICE_SLACK, tokenRange } from "../values/size.js";
import { listOfSome } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { textWithin } from "../values/unknown.js";
import { tuple, type RecordValue, type Value } from "../values/value.js";
import { slicesOf } from "./cutting.js";
import { primitive, type Primitive } from "./primitive.js";

const NAMES = ["text", "fields"];

const entry = (text: Value, fields: Value): RecordValue => ({ kind: "record", names: NAMES, items: [text, fields] });

/** A plan and its run both ask, and parsing is the larger part of a count that needs no model. */
const parsed = new WeakMap<Text, List>();

/** A value has its escapes read, which leaves it no more bytes than were written, but may change how they are counted. */
const GROWTH = 4;

export const RECORDS: readonly Primitive[] = [
  primitive<[Text]>({
    name: "byFile",
    type: "Text -> [Text]",
    doc: "The part of a text that came from each file of the input. A text that came from none is one part.",
    example: 'byFile "written here" == ["written here"]',
    run: ([text]) => List.of(filesIn(text)),
    bound: ([text], { counter }) =>
      slicesOf(text, sliceOf(text, counter), { min: 1, max: mostCharacters(text) + 1 }, counter),
  }),
  primitive<[Text]>({
    name: "records",
    type: "Text -> [{text : Text, fields : [(Text, Text)]}]",
    doc: "The records of a text, with their named fields: rows of a CSV, TSV or Markdown table, JSON objects, or lines such as `a: 1 | b: 2` or `a=1 b=2`. Any other line that is not blank comes with no fields.",
    example: 'map (λrow. lookup "b" row.fields) (records "Log\\na=1 b=2\\na=3 b=4") == [None, Some "2", Some "4"]',
    run: ([text]) => {
      const list =
        parsed.get(text) ??
        List.of(takeRecords(text).map((one) => entry(one.text, List.of(one.fields.map((field) => tuple(...field))))));
      parsed.set(text, list);
      return list;
    },
    bound: ([text], { counter }) => {
      const count = { min: 0, max: mostCharacters(text) };
      const part = (): Value => textWithin(0, tokenRange(text, counter).max * GROWTH + SLICE_SLACK);
      return listOfSome(entry(sliceOf(text, counter), listOfSome(tuple(part(), part()), count)), count);
    },
  }),
];
