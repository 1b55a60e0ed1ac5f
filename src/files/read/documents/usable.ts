const PAGE_NUMBER = /^[\s\-–—[(]*(?:(?:page|p\.?) *)?(?:\d{1,5}|[ivx]{1,6})(?: *(?:of|\/) *\d{1,5})?[\s\-–—\]).]*$/i;

const LONGEST_PAGE_NUMBER = 200;

/** Whether any page has more on it than its number. */
export function hasUsableText(text: string): boolean {
  if (!text.includes("\f")) return /[^\s\p{C}]/u.test(text);
  for (const [page] of text.matchAll(/[^\f]+/g)) if (isUsablePage(page)) return true;
  return false;
}

export function isUsablePage(page: string): boolean {
  const marks = page.trim();
  return /[^\s\p{C}]/u.test(marks) && !isPageNumber(marks);
}

export function isPageNumber(text: string): boolean {
  return text.length <= LONGEST_PAGE_NUMBER && PAGE_NUMBER.test(text);
}
