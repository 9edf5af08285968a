function [reply, home] = pyml_run(request, home)
  % Call the original on every case. Errors come back as data.
  request = pyml_made_late(request);
  count = builtin('numel', request.streams);
  arguments_ = builtin('vertcat', builtin('cell', 0, count), request.columns{:});
  channels = request.channels;
  for at = 1:builtin('numel', channels)
    channels{at}.run = builtin('str2func', ['pyml_channel_' channels{at}.name]);
  end
  unwind_protect
    tell(channels, 'open', '');
    began = builtin('tic');
    if request.careful
      reply = one_by_one(request, home, arguments_, channels);
    else
      pyml_draws('begin', 0, []);
      progress = builtin('fopen', [home.scratch '/progress'], 'a');
      [reply.results, reply.problems, reply.seen] = back_to_back(pyml_handle(request.code), ...
          arguments_, request, count, progress, channels);
      builtin('fclose', progress);
      reply.drew = ~isempty(pyml_draws('take'));
      reply.plotted = pyml_close_figures();
    end
    reply.seconds = builtin('toc', began);
  unwind_protect_cleanup
    tell(channels, 'close', '');
  end_unwind_protect
  reply = without_unset(reply);
  reply.results = reply.results(request.keep, :);
  for at = builtin('find', ~builtin('cellfun', 'isempty', request.compared_fields))
    reply.results(at, :) = pyml_trimmed(reply.results(at, :), request.compared_fields{at});
  end
  reply.results = builtin('num2cell', pyml_observed(reply.results), 2);
  reply.seen = builtin('num2cell', reply.seen, 2);
  reply.failed = builtin('find', ~builtin('cellfun', 'isempty', reply.problems));
  reply.problems = builtin('vertcat', builtin('cell', 0, 3), reply.problems{reply.failed});
end

function [results_, problems_, seen_] = back_to_back(original_, arguments_, request_, count_, ...
                                                     progress_, channels_)
  % The odd names keep clear of an original that assigns in its caller.
  results_ = builtin('cell', request_.asked, count_);
  problems_ = builtin('cell', 1, count_);
  seen_ = builtin('cell', builtin('numel', channels_), count_);
  plain_ = isempty(channels_) && ~request_.listed;
  waiting_ = 1:count_;
  if request_.together
    [results_, waiting_] = together(original_, arguments_, results_, request_.together, progress_);
  end
  for case_ = waiting_
    fputs(progress_, '.');
    fflush(progress_);
    try
      if plain_
        [results_{:, case_}] = original_(arguments_{:, case_});
        continue
      end
      tell(channels_, 'before', '');
      given_ = arguments_(:, case_);
      if request_.listed
        given_ = given_{1};
      end
      [results_{:, case_}] = original_(given_{:});
    catch problem_
      problems_{case_} = described(problem_);
    end
    seen_(:, case_) = tell(channels_, 'after', '');
  end
end

function [results, waiting] = together(original, arguments_, results, most, progress)
  % cellfun spares each call the interpreter's loop, but loses an error's stack and takes an output
  % that was never set for []. So it leaves every case with an empty result to be run again.
  count = builtin('size', results, 2);
  parts = results(:, 1);
  for first = 1:most:count
    span = first:builtin('min', first + most - 1, count);
    fputs(progress, '.');
    fflush(progress);
    given = builtin('num2cell', arguments_(:, span), 2);
    try
      [parts{:}] = builtin('cellfun', original, given{:}, 'UniformOutput', false, ...
                           'ErrorHandler', @nothing);
      results(:, span) = builtin('vertcat', parts{:});
    end
    if builtin('nnz', builtin('cellfun', 'isempty', results(1, span))) > most / 4
      break
    end
  end
  waiting = builtin('find', builtin('any', builtin('cellfun', 'isempty', results), 1));
  results(:, waiting) = {[]};
end

function varargout = nothing(varargin)
  varargout(1:nargout) = {[]};
end

function reply = one_by_one(request, home, arguments_, channels)
  count = builtin('numel', request.streams);
  reply.results = builtin('cell', request.asked, count);
  reply.problems = reply.draws = builtin('cell', 1, count);
  reply.seen = builtin('cell', builtin('numel', channels), count);
  reply.plotted = false;
  calling = 'reply.results(:, at) = call(request, given, request.counts(at));';
  if request.timed
    calling = 'timed_call(request, given, request.counts(at));';
  end
  for at = 1:count
    pyml_progress(home, '.');
    if request.fresh(at)
      forget(request, home);
    end
    builtin('format');
    given = arguments_(:, at);
    if request.listed
      given = given{1};
    end
    pyml_set_globals(request.globals{at});
    tell(channels, 'before', '');
    pyml_draws('begin', request.streams(at), request.playbacks{at});
    printed = '';
    try
      printed = evalc(calling);
    catch problem
      reply.problems{at} = described(problem);
    end
    reply.draws{at} = pyml_draws('take');
    pyml_return_home(home, home.user);
    reply.seen(:, at) = tell(channels, 'after', printed);
    reply.plotted |= pyml_close_figures();
  end
end

function reply = without_unset(reply)
  % Octave 10 lets a later output that was never set into a cell, where it is no value at all.
  odd = builtin('cellfun', 'isempty', reply.results) & ~builtin('cellfun', 'isreal', reply.results);
  [outputs, cases] = builtin('find', odd);
  for at = 1:builtin('numel', cases)
    try
      value = reply.results{outputs(at), cases(at)};
    catch
      message = builtin('sprintf', 'element number %d undefined in return list', outputs(at));
      reply.problems{cases(at)} = {'Octave:undefined-function', message, "\n"};
      reply.results(:, cases(at)) = {[]};
    end
  end
end

function seen = tell(channels, action, printed)
  seen = channels(:);
  for at = 1:builtin('numel', channels)
    seen{at} = channels{at}.run(action, channels{at}.settings, printed);
  end
end

function parts = described(problem)
  frames = builtin('struct2cell', problem.stack)(1:4, :);
  stack = ["\n", builtin('sprintf', "%s\t%s\t%d\t%d\n", frames{:})];
  parts = {problem.identifier, problem.message, stack};
end

function results_ = call(request_, arguments_, count_)
  results_ = builtin('cell', request_.asked, 1);
  if ~isempty(request_.script)
    pyml_workspace('hold', request_, arguments_);
    pyml_script();
    results_ = {pyml_workspace('result')};
    return
  end
  original_ = pyml_handle(request_.code);
  if count_
    [results_{1:count_}] = original_(arguments_{:});
    results_ = results_(1:request_.asked);
  else
    original_(arguments_{:});
  end
end

function timed_call(request_, arguments_, count_)
  % Apart from `call`, so that reading the clock is never counted as the original's work.
  original_ = pyml_handle(request_.code);
  results_ = builtin('cell', count_, 1);
  began_ = builtin('tic');
  if count_
    [results_{:}] = original_(arguments_{:});
  else
    original_(arguments_{:});
  end
  pyml_channel_clock('took', builtin('toc', began_));
end

function forget(request, home)
  % Reset what an earlier call may have left: globals and persistents.
  if ~isempty(request.stateful) && request.has_classes  % a method cannot be cleared by name
    builtin('clear', '-functions');
  elseif ~isempty(request.stateful)
    builtin('clear', '-functions', request.stateful{:});
  end
  if ~isempty(builtin('who', 'global'))
    builtin('evalin', 'base', 'builtin(''clear'', ''-global'')');
    if isempty(home.set_up) || ~isempty(request.stateful)  % it may have filled a persistent too
      pyml_setup(request, home);
    else
      pyml_variables(home.set_up);
    end
  end
end
