import geohash from "ngeohash";

import { serve } from "../../adapters/kits/parity-kit.mjs";

serve({
  encode({ lat, lon, length }, out) {
    out.line(geohash.encode(lat, lon, length));
  },
});
