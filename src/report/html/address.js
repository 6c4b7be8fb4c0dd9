// The open case and the filters, as the page's address has them: `#SUITE/CASE?engine=node&q=bounce`.

/** @typedef {{ id: string, filters: URLSearchParams }} Address */

/**
 * @param {(id: string) => boolean} isCase
 * @returns {Address}
 */
export function readAddress(isCase) {
  const fragment = location.hash.slice(1);
  // In an address that was written by hand, a `?` or `%` may be part of the name.
  const asWritten = [decoded(fragment), fragment].find(isCase);
  if (asWritten) return { id: asWritten, filters: new URLSearchParams() };
  const [id, ...query] = fragment.split("?");
  return { id: decoded(id), filters: new URLSearchParams(query.join("?")) };
}

/** @param {Address} address */
export function fragmentOf({ id, filters }) {
  const query = filters.toString();
  return `#${id.split("/").map(encodeURIComponent).join("/")}${query && "?"}${query}`;
}

/**
 * A `%` that starts no escape stands for itself.
 * @param {string} text
 */
function decoded(text) {
  return new URLSearchParams(`id=${text.replace(/[+&]/g, encodeURIComponent)}`).get("id") ?? "";
}
