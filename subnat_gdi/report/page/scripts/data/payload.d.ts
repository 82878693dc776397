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
  /** The budget, or the number of places, that the plan's slider has been moved to. */
  plan: string;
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
  group: string;
  /** Its ratio, or an index's value, overall and in the lowest and highest places. */
  total: number | null;
  ends: { value: number; colour: string }[];
  sentence: string;
  band: number[] | null;
}

/** The rules of text/names.py. The patterns are regular expressions. */
export interface Spelling {
  unaccented: Record<string, string>;
  typedAlike: Record<string, string>;
  invisible: string;
  optionalMarks: string;
  designators: string[];
  designatorEndings: string[];
}

export interface PlacesAbout {
  language: Language;
  /** The user's own. */
  title: string;
  headline: string;
  /** The view that the story is about. */
  subject: Partial<State>;
  root: number;
  /** The places that the story names, or those that the user chose as the only labels. */
  named: number[];
  namedFigures: string[];
  namesOnlyThese: boolean;
  start: Partial<State> & { indicator: string };
  levels: string[];
  nouns: string[];
  countedCodes: string[];
  years: string[];
  groups: string[];
  measures: Named[];
  overview: Overall[];
  sides: Record<Side, string>;
  colours: { none: string };
  credits: string[];
  disclaimer: string;
  keys: string[];
  names: string[];
  /** Places from this one on are polygons that no row joined. */
  firstUnjoined: number;
  spelling: Spelling;
  findings: Finding[];
}

export interface Scale {
  name: string;
  title: string;
  colours: string[];
  labels: string[];
  edges: string[];
  /** For each class of a diverging scale, its side of the band: as -1, 0 or 1, and in words. */
  ways: number[];
  arms: string[];
  benchmark: string;
  note: string;
}

export type Measure = Block<{
  kind: "gpi" | "gdi" | "index";
  /** The figure by which a place is labelled. */
  /** What turns a difference of two figures into points. */
  gapScale: number;
  lead: "ratio" | "percent" | "gap" | "share" | "index" | Side;
  views: Record<string, Scale>;
  band: number[];
  unit: string;
  decimals: number;
  /** For a place below the band, and for one above it. */
  arms: { word: string; colour: string }[];
  /** The word for a place inside the band. */
  middle: string;
  people: Record<Side, string>;
  /** Ratios that need more than three decimals to show on which side of the band's edge they lie. */
  edgeRatios: Record<number, [value: number, decimals: number]>;
  lowerIsBetter: boolean;
  /** Whether the band lies around some other ratio than 1. */
  hasBenchmark: boolean;
  hasIntervals: boolean;
  meaning: string;
  caveats: string[];
  peopleCaveat: string;
  parts: Named[];
  dimensions: Named[];
  inputs: (Named & { decimals: number })[];
  change: {
    years: number[];
    /** The name of the figure whose change is judged. */
    figure: string;
    decimals: number;
    unit: string;
    isGap: boolean;
    inPoints: boolean;
    note: string;
    /** What the verdicts mean, by their labels. */
    terms: Record<string, string>;
  } | null;
}>;

export interface Inset {
  name: string;
  frame: Box;
  /** What it enlarges, unless it holds a far territory. */
  source: Box | null;
}

export interface Shapes {
  depth: number;
  origin: number[];
  step: number;
  frame: Box;
  insets: Inset[];
  /** Shapes from this one on are enlarged copies. */
  firstCopy: number;
  rescaled: boolean;
  x: Int32Array;
  y: Int32Array;
  ringStart: Int32Array;
  shapeStart: Int32Array;
  place: Int32Array;
  bounds: Int32Array;
}

export type Plan = Block<{
  subject: string;
  /** The view in which its places are shown. */
  state: Partial<State> & { indicator: string };
  hasRanges: boolean;
  /** The budgets on offer, if the plan has one. `reach` says whom each reaches, and how much need it covers. */
  offers: { budget: number; spent: number; reach: string }[];
  currency: string;
  /** What stands before the number in a sum, and after it. */
  money: string[];
  /** The position of the slider that the study asked for. */
  asked: number;
}>;
