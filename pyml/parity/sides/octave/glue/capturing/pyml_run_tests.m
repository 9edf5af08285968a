function pyml_run_tests(test_case, plan)
  % Run each test between its fixtures, for every choice of their parameters. A row of the plan has
  % a role, a function, the names of its parameters, and whether those go in step. See unittests.py.
  with_role = @(role) plan(strcmp(plan(:, 1), role), :);
  tests = with_role('test');
  for of_all = choices(test_case, with_role('before_all'), struct())
    call_each(test_case, with_role('before_all'), of_all{1});
    lasting = numel(test_case.pyml_teardowns);
    for at = 1:rows(tests)
      steps = [with_role('before_each'); tests(at, :); with_role('after_each')];
      for chosen = choices(test_case, steps, of_all{1})
        call_each(test_case, steps, chosen{1});
        tear_down(test_case, lasting);
      end
    end
    call_each(test_case, with_role('after_all'), of_all{1});
    tear_down(test_case, 0);
  end
end

function found = choices(test_case, steps, chosen)
  % A struct for each way to give values to those parameters of the steps that have none yet.
  found = {chosen};
  for at = 1:rows(steps)
    names = setdiff(steps{at, 3}, fieldnames(found{1}));
    groups = num2cell(names);
    if steps{at, 4} && ~isempty(names)
      groups = {names};
    end
    for group = groups(:)'
      found = extended(found, test_case, group{1});
    end
  end
end

function found = extended(earlier, test_case, names)
  % Each earlier choice with the first value of each of these parameters, the second, and so on.
  found = {};
  for choice = earlier
    for k = 1:numel(values_of(test_case, names{1}))
      for name = names(:)'
        choice{1}.(name{1}) = values_of(test_case, name{1}){k};
      end
      found(end + 1) = choice;
    end
  end
end

function values = values_of(test_case, name)
  values = test_case.(name);
  if isstruct(values)
    values = struct2cell(values);
  end
end

function call_each(test_case, steps, chosen)
  for at = 1:rows(steps)
    values = cellfun(@(name) chosen.(name), steps{at, 3}, 'UniformOutput', false);
    try
      feval(steps{at, 2}, test_case, values{:});
    catch
      pyml_failed(0);
    end
  end
end

function tear_down(test_case, lasting)
  while numel(test_case.pyml_teardowns) > lasting
    teardown = test_case.pyml_teardowns{end};
    test_case.pyml_teardowns(end) = [];
    try  % what is left undone stays in the private folder
      feval(teardown{:});
    end
  end
end
