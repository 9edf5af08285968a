function tests = functiontests(functions)
  % Runs function-based tests at once, where MATLAB's function returns them to be run.
  fixtures = struct('setupOnce', 'before_all', 'setup', 'before_each', ...
                    'teardown', 'after_each', 'teardownOnce', 'after_all');
  plan = cell(0, 4);
  for at = 1:numel(functions)
    name = func2str(functions{at});
    if isfield(fixtures, name)
      plan(end + 1, :) = {fixtures.(name), functions{at}, {}, false};
    elseif ~isempty(regexpi(name, '^test|test$', 'once'))
      plan(end + 1, :) = {'test', functions{at}, {}, false};
    end
  end
  pyml_run_tests(pyml_test_case(), plan);
  tests = [];
end
