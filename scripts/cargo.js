// cargo, on the toolchain that the build uses: npm run cargo -- test
import { cargo } from "./toolchain.js";

cargo(process.argv.slice(2));
