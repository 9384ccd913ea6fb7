import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../annotator/site/frontend",
    emptyOutDir: true,
    assetsInlineLimit: 0, // the content security policy allows no inline fonts
    chunkSizeWarningLimit: 800,
    license: { fileName: "assets/licences.md" },
  },
});
