/** Ways to fill a reply. Most pieces are one token on a server that reads o200k, and each kind strains some rule. */
export const SCRIPTS = {
  words: [" the", " fee", " notice", " party", " shall", " within", " days", ".", ".\n", " invoice", " term"],
  digits: ["123", "000", "987", "555", "204"],
  figures: [" 2024", "-", "310", "999", ".", "50", " no", "\n", "7"],
  breaks: ["\n".repeat(16), "\t".repeat(16), "\r\n".repeat(4), "\n\n"],
  tabs: [`${"\t".repeat(20)}x`],
  escapes: ['"', '""""', "\\\\\\\\", '\\"', '","', '":"', "\0\0", "\u001b", "\n", "\ud83d"],
  marks: [".", "!", "?", ",", "...", "}", "]", "'", " ", "-", "/"],
  georgian: [" მნიშვნელოვანი", " განსაკუთრებით", " საქართველოში"],
  capitals: [" NONINFRINGEMENT", " İstanbul", " СССР", ".SQLException", " Rodriguez", "ß", "ΐ"],
  chinese: ["天下", "大", "中国", "发展", "，", "問題", "。"],
  emoji: ["😀", "👨‍👩‍👧", "🇫🇷", "❤️", "🙏🏽", "😂😂"],
  others: [
    " التعليمية",
    " государственной",
    " विश्वविद्यालय",
    "ประเทศไทย",
    " 대한민국",
    "ありがとうございました",
    " Ελλάδα",
    " Հայաստանի",
    " ישראל",
    " தமிழ்",
    "ሰላም",
  ],
};

/** The scripts in turn, and then all of them mixed. */
export const ALPHABETS = [...Object.values(SCRIPTS), Object.values(SCRIPTS).flat()];
