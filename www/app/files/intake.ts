// Files from a drop, the clipboard or a picker, with the paths that they have in their folders.

export interface Incoming {
  file: File;
  path: string;
}

export const picked = (files: Iterable<File>): Incoming[] =>
  [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

async function walk(entry: FileSystemEntry): Promise<Incoming[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Incoming[] = [];
  for (;;) {
    // Each call gives only the next hundred.
    const entries = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(walk))).flat());
  }
}

/** Must be called while the event lasts, since the browser empties the transfer after it. */
export async function transferred({ items }: DataTransfer): Promise<Incoming[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? walk(entry) : picked(file ? [file] : []);
  });
  return (await Promise.all(found)).flat();
}
