function [duty, drive] = exchangerDuty(hotEnd, coldEnd, area, u)
% Heat passed by exchangers, from the temperature gaps at their two ends.
  ratio = hotEnd ./ coldEnd;
  drive = (hotEnd - coldEnd) ./ log(ratio);
  even = abs(ratio - 1) < 0.05;
  if any(even)
    drive(even) = (hotEnd(even) + coldEnd(even)) / 2;
  end
  duty = u * area .* drive / 1000;
end
