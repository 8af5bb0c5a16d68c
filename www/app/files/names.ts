/** Made on first use, since it takes as long as the rest of the page's start. */
let collator: Intl.Collator | undefined;

/** Orders names as people count: frame2 before frame10. */
export const naturally = (a: string, b: string): number =>
  (collator ??= new Intl.Collator("en", { numeric: true })).compare(a, b);

export const withoutExtension = (name: string): string => name.replace(/(?<=[^/])\.[a-z][a-z\d]{1,4}$/i, "");

export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

/** A path that stays inside the folder that it is unpacked in, on any system. */
export const safePath = (path: string): string =>
  path
    .split("/")
    .filter((part) => !/^\.*$/.test(part))
    .map((part) =>
      part.replace(/[\p{Cc}<>:"\\|?*]|[. ]$/gu, "_").replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, "_"),
    )
    .join("/") || "image";
