function [a, b] = f(X)
  a = X + 1;
  b = 2 * X;
end
