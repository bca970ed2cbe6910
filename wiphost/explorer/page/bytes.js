// What bytes hold: text, an image, or neither.

/** Returns bytes as text, exactly, or undefined if they are not UTF-8 text. Unless whole, they may end inside a character. */
export function asText(bytes, whole = true) {
  if (bytes.includes(0)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes, { stream: !whole });
  } catch {
    return undefined;
  }
}

// A Descriptor gives no media type, so an image is known by its first bytes.
const IMAGE_STARTS = {
  'image/png': /^\x89PNG\r\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  'image/avif': /^.{4}ftypavif/s,
  'image/bmp': /^BM.{4}\0{4}/s,
  'image/svg+xml': /^(\xef\xbb\xbf)?\s*(<[?!][^>]*>\s*)*<svg[\s>]/,
};

/** Returns the media type of the image that starts with bytes, or undefined. */
export function imageType(bytes) {
  const start = String.fromCharCode(...bytes.subarray(0, 1024));
  return Object.keys(IMAGE_STARTS).find((type) => IMAGE_STARTS[type].test(start));
}

export function sizeText(size) {
  if (size < 1024) return size === 1 ? '1 byte' : `${size} bytes`;
  if (size < 1 << 20) return `${(size / 1024).toFixed(1)} KiB`;
  return `${(size / (1 << 20)).toFixed(1)} MiB`;
}
