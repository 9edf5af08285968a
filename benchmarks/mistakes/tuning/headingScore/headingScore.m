function [score, hits] = headingScore(truth, guess, slack)
% Share of runway headings found, either way round. 0 stands for no heading.
present = truth > 0;
if ~any(present)
  score = 0;
  hits = 0;
  return
end
gap = abs(truth - guess);
gap = abs(gap - 180 * floor(gap / 180 + 0.5));
scored = present & guess > 0;
hits = sum(gap(scored) < slack);
score = hits / sum(present);
end
