import { css } from "lit";

export const styles = css`
  :host {
    display: grid;
    gap: 0.75rem;
    --accent: var(--palmaris-accent, #0b7a66);
    --mark: var(--palmaris-mark, #5eead4);
    --gap: var(--palmaris-background, #101817);
  }
  :host([hidden]),
  [hidden] {
    display: none !important;
  }
  .stage {
    position: relative;
    width: 100%;
    overflow: hidden;
    aspect-ratio: var(--palmaris-aspect-ratio, 4 / 3);
    border-radius: var(--palmaris-radius, 1rem);
    color: var(--palmaris-text, #fff);
    background: var(--gap);
    container-type: inline-size;
  }
  .view,
  video,
  .overlay,
  slot,
  .ghost {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  slot,
  .ghost {
    display: grid;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    place-items: center;
  }
  slot > svg,
  .ghost svg {
    height: 70%;
    opacity: 0.3;
  }
  .mirrored {
    scale: -1 1;
  }
  .overlay * {
    fill: none;
    stroke: #fff;
    stroke-linecap: round;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
  .overlay .bones {
    stroke-width: 2;
    opacity: 0.7;
  }
  .overlay .joints {
    stroke-width: 7;
  }
  .overlay .patch {
    fill: var(--mark);
    fill-opacity: 0.14;
    stroke: var(--mark);
    stroke-width: 3;
  }
  .sign {
    position: absolute;
    inset: auto 0.75rem 0.75rem;
    box-sizing: border-box;
    width: min(26rem, 100% - 1.5rem);
    margin-inline: auto;
    padding: 0.7rem 1rem 0.85rem;
    border-radius: 0.8rem;
    background: var(--gap);
    text-align: center;
  }
  .sign p {
    margin: 0 0 0.5rem;
    font-size: clamp(1rem, 3.4cqi, 1.35rem);
    font-weight: 600;
    line-height: 1.25;
  }
  .sign small {
    display: block;
    font-weight: 400;
  }
  .pose {
    position: absolute;
    inset: 0.75rem 0.75rem auto auto;
    width: clamp(4.5rem, 20cqi, 9rem);
    padding: 0.6rem;
    border-radius: 0.8rem;
    color: var(--mark);
    background: var(--gap);
  }
  .pose.left {
    inset: 0.75rem auto auto 0.75rem;
  }
  .pose svg {
    display: block;
  }
  progress {
    display: block;
    width: 100%;
    height: 0.3rem;
    overflow: hidden;
    border: 0;
    border-radius: 1rem;
    appearance: none;
    background: #8885;
  }
  progress::-webkit-progress-bar {
    background: none;
  }
  progress::-webkit-progress-value {
    background: var(--mark);
  }
  progress::-moz-progress-bar {
    background: var(--mark);
  }
  .controls {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem 1rem;
    align-items: center;
  }
  .controls p {
    flex: 1 1 9rem;
    overflow-wrap: anywhere;
    margin: 0;
  }
  button {
    min-height: 2.75rem;
    padding: 0 1.4rem;
    border: 0;
    border-radius: 0.6rem;
    font: inherit;
    font-weight: 600;
    color: var(--palmaris-on-accent, #fff);
    background: var(--accent);
    cursor: pointer;
  }
`;
