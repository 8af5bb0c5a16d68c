import { readFileSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import project from "./package.json" with { type: "json" };

/** No other origin, for the page and for its workers, which inherit it because they start from `blob:` URLs. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "connect-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "manifest-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Added at build time, since the development server needs inline styles and a socket. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY }, injectTo: "head-prepend" },
  ],
};

/** The licences of all that the site bundles. */
const notices: Plugin = {
  name: "notices",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "NOTICES.txt", source: readFileSync("pkg/NOTICES.txt") });
  },
};

export default defineConfig({
  root: "www",
  base: "./",
  build: {
    outDir: "../dist",
    emptyOutDir: true,
    // Old enough that a browser without SIMD still runs the code that says so.
    target: "es2020",
    cssTarget: "safari16.4",
    // The policy allows no data: URLs.
    assetsInlineLimit: 0,
  },
  plugins: [
    contentSecurityPolicy,
    notices,
    VitePWA({
      injectRegister: false,
      includeManifestIcons: false,
      manifest: {
        name: "pulselab",
        short_name: "pulselab",
        description: project.description,
        theme_color: "#0b6b73",
        background_color: "#f6f7f8",
        icons: [192, 512].map((side) => ({
          src: `icon-${side}.png`,
          sizes: `${side}x${side}`,
          type: "image/png",
          purpose: "any maskable",
        })),
      },
      // A new deploy's worker waits until every tab of the old one has closed, so their files never mix.
      workbox: {
        clientsClaim: true,
        maximumFileSizeToCacheInBytes: 8e6,
        inlineWorkboxRuntime: true,
        globPatterns: ["index.html", "icon.svg", "assets/{index-*,browser-worker-*,pulselab-????????.wasm,*.webp}"],
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
        runtimeCaching: [
          {
            // The samples and the rarer decoders: see www/app/offline.ts. Their names hold their hashes.
            urlPattern: /\/assets\//,
            handler: "CacheFirst",
            options: { cacheName: "pulselab-extras", expiration: { maxEntries: 40 } },
          },
        ],
      },
    }),
  ],
});
