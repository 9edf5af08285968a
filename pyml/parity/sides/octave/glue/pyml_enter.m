function seen = pyml_enter(number, given, asked)
  % The first statement of each watched function. A driver may make millions of calls, so after
  % the first thousand of a kind, ever fewer are looked at.
  persistent counts = [];
  persistent due = [];
  persistent watched = {};
  if nargin == 1
    mlock();
    if nargout  % as a capture ends
      seen = sum(counts(:));
    end
    watched = number;
    counts = due = zeros(numel(watched), 16, 16);
    return
  elseif isempty(watched)
    return
  end
  a = min(given, 15) + 1;
  b = min(asked, 15) + 1;
  counts(number, a, b) += 1;
  count = counts(number, a, b);
  if count < due(number, a, b)
    return
  end
  names = watched{number}.parameters;
  try  % losing a call is better than disturbing the driver
    values = evalin('caller', ['{' sprintf('%s,', names{1:min(given, end)}) '}']);
    if count == 1
      pyml_calls('handle', number, evalin('caller', ['@' watched{number}.name]));
    end
    if count > 1000 || (count > 50 && sizeof(values) > 1e5)
      due(number, a, b) = 1.02 * count;
    end
    pyml_calls('offer', number, values, asked, count);
  end
end
