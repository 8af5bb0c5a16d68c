// cargo, on the toolchain that the build uses: npm run cargo -- test
import { cargo, ensureComponent } from "./toolchain.js";

ensureComponent(process.argv[2]);
cargo(process.argv.slice(2));
