// A table as a CSV file (RFC 4180) in which no cell is a formula.

import { plainText } from './rows.js';

// Without it, Excel does not take the file for UTF-8.
const BYTE_ORDER_MARK = '\ufeff';

// A spreadsheet runs a cell that starts with one of these, also at full width or after white space.
const FORMULA_START = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r\n]/u;

function textCell(text) {
  const isNumber = /^-?\d+(\.\d+)?$/.test(text); // as a 64-bit integer or a decimal travels
  const harmless = FORMULA_START.test(text) && !isNumber ? `'${text}` : text;
  return `"${harmless.replaceAll('"', '""')}"`;
}

// A negative number is no formula, and must stay a number.
const fieldCell = (typed) => (typeof typed?.value === 'number' ? typed.json : textCell(plainText(typed)));

/** Returns the lines of the file for rows, with a column for each of fieldNames. */
export function csvLines(rows, fieldNames) {
  const textColumn = (name, text) => rows.some(text) && { name, cell: (row) => textCell(text(row) ?? '') };
  const columns = [
    textColumn('path', (row) => row.path),
    textColumn('description', (row) => row.description),
    ...fieldNames.map((name) => ({ name, cell: (row) => fieldCell(row.fields.get(name)) })),
    textColumn('not read', (row) => row.trouble),
  ].filter(Boolean);
  const lines = [columns.map(({ name }) => textCell(name)), ...rows.map((row) => columns.map(({ cell }) => cell(row)))];
  return [BYTE_ORDER_MARK, ...lines.map((cells) => `${cells.join(',')}\r\n`)];
}
