// A textarea turns every line end into LF. These keep a file's own line ends through an edit.

const LINE_END = /\r\n|\r|\n/g;

export const withLF = (text) => text.replace(LINE_END, '\n');

/** Returns how many items two lists have in common at their start, and how many more at their end. */
export function commonEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let start = 0;
  while (start < most && a[start] === b[start]) start++;
  let end = 0;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return { start, end };
}

/**
 * Returns edited, which came from a textarea that started with original, with original's line ends.
 * Each line before and after the edit keeps its own, and the others get that of the first line.
 */
export function restoreLineEnds(original, edited) {
  const ends = original.match(LINE_END) ?? ['\n'];
  const [oldLines, lines] = [original.split(LINE_END), edited.split('\n')];
  const common = commonEnds(oldLines, lines);
  const endOf = (i) => {
    if (i <= common.start) return ends[i] ?? ends[0];
    if (i >= lines.length - common.end) return ends[i + oldLines.length - lines.length];
    return ends[0];
  };
  return lines.map((line, i) => (i === lines.length - 1 ? line : line + endOf(i))).join('');
}
