// What payload.py, measures.py, shapes.py and targeting.py put in the headers of their blocks.
import type { Language } from "../words.js";
import type { Block } from "./blocks.js";

export type Side = "female" | "male";
export type Named = { key: string; label: string };
/** West, north, east and south. */
export type Box = number[];

export interface State {
  indicator: string;
  view: string;
  year: string;
  group: string;
  level: string;
  /** The place whose inside is shown. */
  focus: number;
  selected: number;
  /** Names the finding about `focus` whose places are marked, by what it runs across. */
  across: string;
}

export interface Finding {
  indicator: string;
  cell: number;
  across: string;
  tested: boolean;
  /** Its parts are the places of this depth, or these cells of groups, or else the GDI's dimensions. */
  depth?: number;
  groupCells?: number[];
}

export interface Overall extends Named {
  year: string;
  /** The overall figure, and the lowest and highest firm ones among the units, with their texts. */
  points: { value: number; text: string; name: string; colour: string }[];
  hasTotal: boolean;
  band: number[] | null;
}

export interface PlacesAbout {
  language: Language;
  title: string;
  start: Partial<State> & { indicator: string };
  levels: string[];
  nouns: string[];
  countedCodes: string[];
  years: string[];
  groups: string[];
  measures: Overall[];
  sides: Record<Side, string>;
  people: Record<Side, string>;
  colours: Record<Side | "none" | "parity", string>;
  credits: string[];
  disclaimer: string;
  keys: string[];
  names: string[];
  /** Places from this one on are polygons that no row joined. */
  firstUnjoined: number;
  designators: string[];
  designatorEndings: string;
  findings: Finding[];
}

export interface Scale {
  name: string;
  title: string;
  colours: string[];
  labels: string[];
  edges: string[];
  ends: string[];
  middle: string;
  /** The side that is behind in each class of a diverging scale. */
  behind: (Side | "")[];
  note: string;
}

export type Measure = Block<{
  kind: "gpi" | "gdi" | "index";
  views: Record<string, Scale>;
  band: number[];
  unit: string;
  decimals: number;
  /** The side that is behind where the ratio is below 1, and above it. */
  behind: Side[];
  /** Ratios that need more than three decimals to show on which side of the band's edge they lie. */
  edgeRatios: Record<number, [value: number, decimals: number]>;
  lowerIsBetter: boolean;
  hasIntervals: boolean;
  meaning: string;
  direction: string;
  caveats: string[];
  peopleCaveat: string;
  parts: Named[];
  dimensions: Named[];
  inputs: (Named & { decimals: number })[];
  changeYears: number[] | null;
}>;

export interface Shapes {
  depth: number;
  origin: number[];
  step: number;
  frame: Box;
  insets: Box[];
  rescaled: boolean;
  x: Int32Array;
  y: Int32Array;
  ringStart: Int32Array;
  shapeStart: Int32Array;
  place: Int32Array;
  bounds: Int32Array;
}

export type Plan = Block<{
  valueName: string;
  hasRanges: boolean;
  ranked: number;
  /** The amounts on offer, each with a column of shares, if the plan has a budget. */
  budgets: number[];
  /** The position of the control that the study asked for. */
  asked: number;
  spent: number[];
}>;
