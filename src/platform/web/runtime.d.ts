// What Emscripten's runtime and the page's host give to page.js.

interface TautProgram {
  FS: typeof FS;
  ENV: Record<string, string>;
  callMain(words: string[]): number;
  page?: unknown;
}

// A test may set these before the page starts.
interface TautOptions {
  arguments?: string[];
  environment?: Record<string, string>;
  print?: (line: string) => void;
  printErr?: (line: string) => void;
}

declare namespace FS {
  function mkdirTree(path: string): void;
}

declare function createTaut(settings: {
  wasmBinary: ArrayBuffer;
  print?: (line: string) => void;
  printErr: (line: string) => void;
  preRun: ((module: TautProgram) => void)[];
}): Promise<TautProgram>;

declare var taut: TautProgram | undefined;
declare var tautOptions: TautOptions | undefined;
