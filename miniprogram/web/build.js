/** Builds the browser app from the mini-program's own source: `node web/build.js [FOLDER]`. */

import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { build } from 'esbuild';
import { TmplGroup } from 'glass-easel-template-compiler';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const OUT = resolve(process.argv[2] ?? join(ROOT, '../server/built_app'));

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const { pages } = JSON.parse(read('app.json'));

function compiledTemplates() {
  const group = new TmplGroup();
  const shared = readdirSync(join(ROOT, 'templates')).map((name) => `templates/${basename(name, '.wxml')}`);
  for (const path of [...pages, ...shared.sort()]) {
    const faults = group.addTmpl(path, read(`${path}.wxml`).replaceAll('<image ', '<img alt="" '));
    if (faults.some(({ isError }) => isError)) throw new Error(JSON.stringify(faults));
  }
  return group.getTmplGenObjectGroups();
}

/** One sheet for all pages, so no two of them may give one class different looks. */
function styles() {
  return ['app', ...pages]
    .filter((path) => existsSync(join(ROOT, `${path}.wxss`)))
    .map((path) => read(`${path}.wxss`))
    .join('')
    .replace(/^page /m, 'body ')
    .replace(/(-?[\d.]+)rpx/g, 'calc($1 * var(--rpx))')
    .concat(read('web/host.css'));
}

const browserPlatform = {
  name: 'browser-platform',
  setup: (builder) =>
    builder.onResolve({ filter: /\/platform\/\w+\.js$/ }, ({ path }) => ({
      path: join(ROOT, 'web/platform', basename(path)),
    })),
};

const loaders = pages.map((path) => `'${path}': () => require('./${path}.js')`);
const entry = `
  import { run } from './web/host.js';
  run(() => require('./app.js'), { ${loaders} }, ${compiledTemplates()});
`;

mkdirSync(OUT, { recursive: true });
await build({
  stdin: { contents: entry, resolveDir: ROOT },
  outfile: join(OUT, 'app.js'),
  banner: { js: `/* fitmotion, with glass-easel:\n${read('node_modules/glass-easel/LICENSE')}*/` },
  bundle: true,
  minify: true,
  charset: 'utf8',
  target: 'safari16',
  plugins: [browserPlatform],
});
writeFileSync(join(OUT, 'app.css'), styles());
copyFileSync(join(ROOT, 'web/index.html'), join(OUT, 'index.html'));
