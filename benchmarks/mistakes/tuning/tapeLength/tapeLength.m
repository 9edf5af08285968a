function [metres, total] = tapeLength(feet, temp, pull)
% True lengths of spans measured with a steel tape.
strain = tapeStrain(temp, pull);
metres = (1200 / 3937) * feet .* (1 + strain);
long = feet > 100;
metres(long) = metres(long) - 0.15^2 * metres(long) .^ 3 / (24 * pull^2);
total = sum(metres);
end

function e = tapeStrain(temp, pull)
e = 1.16e-5 * (temp - 20) + (pull - 50) / (2.5 * 2.07e5);
end
