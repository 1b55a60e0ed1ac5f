import { sectionsSize } from "../../language/termination/text-sizes.js";
import { error } from "../../base/diagnostics/diagnostic.js";
import { Fault } from "../../base/diagnostics/fault.js";
import { grouped } from "../../base/diagnostics/wording.js";
import { firstChunk } from "../../base/text/cut.js";
import { locate } from "../../base/text/locate.js";
import { DEEPEST } from "../../base/text/outline.js";
import { headings, sections, tableHeader } from "../../base/text/structure.js";
import { Text } from "../../base/text/text.js";
import { tokensOf } from "../../base/text/tokens.js";
import { List } from "../values/list.js";
import { tokenRange } from "../values/size.js";
import { listOfSome } from "../values/unknown-list.js";
import { mostCharacters, sliceOf } from "../values/unknown-text.js";
import { textWithin } from "../values/unknown.js";
import { option } from "../values/value.js";
import { slicesOf } from "./cutting.js";
import { primitive, type Primitive } from "./primitive.js";
import { maybe } from "./texts.js";

// A heading or a header stands outside the piece, so only limits of their own, in tokens, let `plan` bound them.
const LONGEST_HEADING = 50;
const LONGEST_HEADER = 1_000;

export const STRUCTURE: readonly Primitive[] = [
  primitive<[Text]>({
    name: "sections",
    type: "Text -> [Text]",
    doc: "The pieces that start at each file, page of a PDF, heading, or top-level definition of source code. `concat` undoes it.",
    example: 'sections "# A\\none\\n## B\\ntwo" == ["# A\\none\\n", "## B\\ntwo"]',
    size: sectionsSize,
    run: ([text]) => List.of(sections(text)),
    bound: ([text], { counter }) => {
      const count = { min: Math.min(1, tokenRange(text, counter).min), max: mostCharacters(text) };
      return slicesOf(text, sliceOf(text, counter, Infinity, 1), count, counter);
    },
  }),
  primitive<[Text]>({
    name: "headings",
    type: "Text -> [Text]",
    doc: `The headings, or the names of the definitions, under which a piece starts, outermost first. Each is cut to ${LONGEST_HEADING} tokens.`,
    example: 'map headings (sections "# A\\none\\n## B\\ntwo") == [["A"], ["A", "B"]]',
    run: ([text], { counter }) =>
      List.of(headings(text).map((title) => firstChunk(Text.of(title), LONGEST_HEADING, counter))),
    bound: () => listOfSome(textWithin(0, LONGEST_HEADING), { min: 0, max: DEEPEST }),
  }),
  primitive<[Text]>({
    name: "tableHeader",
    type: "Text -> Text",
    doc: "The header of the table among whose rows a piece starts, ready to put before the piece. For any other piece it is empty.",
    example: 'map tableHeader (lines "|a|\\n|-|\\n|1|") == ["", "", "|a|\\n|-|\\n"]',
    run: ([text], { counter }) => {
      const header = tableHeader(text);
      if (tokensOf(header, counter) <= LONGEST_HEADER) return header;
      throw new Fault(error("limit/size", `this table's header has more than ${grouped(LONGEST_HEADER)} tokens`));
    },
    bound: () => textWithin(0, LONGEST_HEADER),
  }),
  primitive<[Text, Text]>({
    name: "locate",
    type: "Text -> Text -> Option Text",
    doc: "A quotation as it stands in a text, with its `origin`, if it is there. Spacing, capitals and the style of quotation marks and dashes may differ.",
    example: 'locate "the fee is due" "1. The fee\\nis due." == Some "The fee\\nis due"',
    run: ([quote, text]) => option(locate(quote, text)),
    bound: ([, text], { counter }) => maybe(sliceOf(text, counter, Infinity, 1)),
  }),
];
