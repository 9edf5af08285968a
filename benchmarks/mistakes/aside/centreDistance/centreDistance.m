function R = centreDistance(rows, cols, centre)
% Distance of each cell from the middle of a grid, which is one cell or two cells wide.
  u = axisSteps(rows, centre);
  v = axisSteps(cols, centre);
  R = sqrt(u' .^ 2 + v .^ 2);
end

function s = axisSteps(n, centre)
  if mod(n, 2) == 0
    if strcmp(centre, 'single')
      s = -n / 2:n / 2 - 1;
    else
      s = [1 - n / 2:0, 0:n / 2 - 1];
    end
  elseif strcmp(centre, 'single')
    s = -(n - 1) / 2:(n - 1) / 2;
  else
    s = [-(n - 1) / 2:0, 0:(n - 1) / 2 - 1];
  end
end
