function [limits, G] = greyLimits(I, rule)
% Choose display limits for an image and map it to 0..1 between them.
  v = I(:);
  switch rule
    case 'balanced'
      top = max(abs(v));
      limits = [-top, top];
    case 'deciles'
      limits = quantile(v, [0.1, 0.9], 1, 7)';
    otherwise
      limits = [min(v), max(v)];
  end
  width = max(limits(2) - limits(1), 1e-3);
  G = (I - limits(1)) / width;
  G(G < 0) = 0;
  G(G > 1) = 1;
end
