/** Not compileStreaming, which fails on hosts that give .wasm the wrong type. */
export async function fetchModule(url: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
