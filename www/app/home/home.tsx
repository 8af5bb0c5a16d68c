import type { JSX } from "preact";
import { version } from "../../../package.json";
import { Icon } from "../ui/icons.js";
import { Pickers } from "./pickers.js";
import { openSample, SAMPLES, thumbnailOf } from "./samples.js";

export function Home(): JSX.Element {
  return (
    <div class="home">
      <div class="dropzone">
        <h1>Drop images here</h1>
        <p class="lead">
          One image has its objects outlined, counted and measured. Several of one scene are fused into one that keeps
          the best of each.
        </p>
        <Pickers />
        <p class="hint">You can also paste. PNG, JPEG, TIFF, DICOM, HEIC and more, at full depth.</p>
      </div>
      <section class="stack" aria-labelledby="samples">
        <h2 id="samples">Or try a sample</h2>
        <ul class="gallery">
          {SAMPLES.map((sample) => (
            <li key={sample.name}>
              <button type="button" onClick={() => openSample(sample)}>
                <img src={thumbnailOf(sample)} alt="" draggable={false} width={360} height={240} />
                {sample.title}
                <small>{sample.note}</small>
              </button>
            </li>
          ))}
        </ul>
      </section>
      <footer class="hint">
        <div class="row">
          <Icon name="lock" /> Your images never leave this device.
        </div>
        <details>
          <summary>About pulselab {version}, and credits</summary>
          <p>
            Segmentation builds on Li, Zou, Ding and Gao (2013), “Image Segmentation with PCNN Model and Immune
            Algorithm”. Fusion builds on Qu, Yan, Xiao and Zhu (2008), “Image Fusion Algorithm Based on Spatial
            Frequency-Motivated Pulse Coupled Neural Networks in Nonsubsampled Contourlet Transform Domain”.
          </p>
          <p>
            The coins are from the Brooklyn Museum Collection, by way of scikit-image, with no known copyright
            restrictions. The other samples are simulated: a script of this project draws them.
          </p>
          <p>
            <a href="NOTICES.txt">Licences of the open-source code in this page</a>
          </p>
        </details>
      </footer>
    </div>
  );
}
